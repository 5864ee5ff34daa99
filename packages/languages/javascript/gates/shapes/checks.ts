import { referenceOf } from "../../references.js";
import { valueBehind } from "../../scope.js";
import { type Call, calleeName, isFunction, propertyValue, unwrap } from "../../syntax.js";
import type { Node, ScriptTree } from "../../tree.js";
import type { ConditionNode, GateShape } from "./types.js";

/** The checks of a call of `defineGate`. */
export function checksOf(tree: ScriptTree, call: Call): GateShape[] {
  const option = propertyValue(call.arguments[0], "checks");
  if (!option) return [];
  const names = [calleeName(call), referenceOf(tree, call.callee)?.path.at(-1)];
  const checks = valueBehind(tree, option);
  if (!names.includes("defineGate") || checks.type !== "ObjectExpression") return [];
  return checks.properties.flatMap((check): GateShape[] =>
    check.type === "Property"
      ? [{ conditions: [answerOf(check.value, false)], atRunTime: true, isCheck: true }]
      : [],
  );
}

/** A condition that a function answers. If that is all that it does, the answer is shown. */
export function answerOf(node: Node, shutsWhen: boolean): ConditionNode {
  const check = unwrap(node);
  const body = isFunction(check) ? check.body : undefined;
  const first = body?.type === "BlockStatement" ? body.body[0] : undefined;
  const returned = first?.type === "ReturnStatement" ? first.argument : undefined;
  const shown = (body?.type === "BlockStatement" ? returned : body) ?? node;
  return { node, shutsWhen, judged: "answer", shown };
}
