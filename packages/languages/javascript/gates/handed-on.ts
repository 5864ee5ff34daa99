// A test that passes a key's value to a client needs it in its own process, whoever else reads it.
import { contains } from "#support/offsets";
import { environmentOf } from "../environment.js";
import { type Binding, usesOf } from "../scope.js";
import { calleeName, dottedName, withWrappers } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";
import type { GateShape } from "./shapes/types.js";

/** Reads of the environment, and uses of `variables`, whose values go into a call or an object. */
export function findHandedOn(
  tree: ScriptTree,
  gates: readonly GateShape[],
  variables: Iterable<Binding>,
): Node[] {
  const conditions = gates.flatMap((gate) =>
    gate.conditions.map(({ node, shown, judged }) => (judged === "helper" && shown) || node),
  );
  const sources = [
    ...environmentOf(tree).keys(),
    ...[...variables].flatMap((binding) => usesOf(tree, binding)),
  ];
  return sources
    .filter((node) => !conditions.some((condition) => contains(condition, node)))
    .map(wholeValue)
    .filter(isHandedOn);
}

/** From `env` up to `env.KEY.trim() ?? ""`. */
function wholeValue(source: Node): Node {
  let node = withWrappers(source);
  for (let { parent } = node; parent; { parent } = node) {
    const carries =
      (parent.type === "MemberExpression" && parent.object === node) ||
      (parent.type === "CallExpression" && parent.callee === node) ||
      (parent.type === "BinaryExpression" && parent.operator === "+") ||
      /^(?:Logical|Await)Expression$|^TemplateLiteral$/.test(parent.type);
    if (!carries) break;
    node = withWrappers(parent);
  }
  return node;
}

function isHandedOn({ parent }: Node): boolean {
  if (parent?.type === "CallExpression") {
    const isLogged = dottedName(parent.callee)?.startsWith("console.") ?? false;
    return !isLogged && !/^(?:Boolean|skip|expect)$/.test(calleeName(parent) ?? "");
  }
  return parent?.type === "Property" || parent?.type === "NewExpression";
}
