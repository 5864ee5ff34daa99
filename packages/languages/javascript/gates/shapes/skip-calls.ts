// Calls that skip: `skipIf(condition)`, `ctx.skip()`, and helpers that are given what to ask.
import type { Runner } from "../../../facts/names.js";
import { bindingOf, functionOf, initialValue } from "../../scope.js";
import {
  type Call,
  calleeName,
  closest,
  type FunctionNode,
  isFunction,
  stringOf,
  unwrap,
} from "../../syntax.js";
import { testCallAround, testCallOf, testerOf } from "../../test-calls.js";
import type { Identifier, Node, ScriptTree } from "../../tree.js";
import { answerOf } from "./checks.js";
import { type ConditionNode, conditionsToReach, type GateShape } from "./types.js";

const CONTEXT_NAMES = /^(?:t|ctx|context|test|testInfo|testContext)$/;
const HELPER_NAME = /^(?:skip|require[A-Z]|needs?|only|maybe)|(?:If|When|Unless)(?![a-z])/;

export function skipCalls(tree: ScriptTree): GateShape[] {
  return tree.nodes("CallExpression").flatMap((call) => {
    const callee = unwrap(call.callee);
    if (callee.type === "Identifier") return ofFunction(tree, call, callee);
    return callee.type === "MemberExpression" ? ofMethod(tree, call, unwrap(callee.object)) : [];
  });
}

function ofMethod(tree: ScriptTree, call: Call, owner: Node): GateShape[] {
  const name = calleeName(call);
  if (name === "skipIf" || name === "runIf" || name === "if") {
    const [node] = call.arguments;
    const tester = testerOf(tree, owner);
    // Fixtures go by any name, but nothing else has methods that are called so.
    if (!node || (name === "if" && !tester)) return [];
    return [{ conditions: [{ node, shutsWhen: name === "skipIf" }], runner: tester?.runner }];
  }
  if (name !== "skip" && name !== "fixme") return [];
  const tester = testerOf(tree, owner);
  const isSkip = tester ? !testCallOf(tree, call) : isContext(tree, owner);
  return isSkip ? skipUnder(tree, call, argumentOf(tree, call), tester?.runner) : [];
}

function ofFunction(tree: ScriptTree, call: Call, callee: Identifier): GateShape[] {
  const isStatement = /^(?:ExpressionStatement|Await|Return|Arrow|Logical)/.test(
    call.parent?.type ?? "",
  );
  if (!isStatement || /^(?:it|test|describe|expect)$/.test(callee.name)) return [];
  const binding = bindingOf(tree, callee);
  if (!binding) return callee.name === "pending" ? skipUnder(tree, call, []) : [];
  // Vitest's `({ skip }) => { skip(condition) }`.
  if (binding.parameter !== undefined) {
    const isSkip = binding.path?.join() === "skip" && isFunction(binding.declaration);
    return isSkip && getsContext(tree, binding.declaration as FunctionNode)
      ? skipUnder(tree, call, argumentOf(tree, call))
      : [];
  }
  const local = functionOf(binding);
  const maySkip = local
    ? /\.(?:skip|fixme)\b/.test(tree.textOf(local))
    : HELPER_NAME.test(callee.name);
  const shown = call.arguments.find((value) => !isFunction(value) && !isContext(tree, value));
  if (!maySkip || !shown) return [];
  return skipUnder(tree, call, [{ node: call, shutsWhen: true, judged: "helper", shown }]);
}

/** The condition in `skip(condition)`, which the first argument is unless it is a reason. */
function argumentOf(tree: ScriptTree, call: Call): ConditionNode[] {
  const first = call.arguments[0] && unwrap(call.arguments[0]);
  if (!first || first.type === "TemplateLiteral" || stringOf(first) !== undefined) return [];
  if (isFunction(first)) return [answerOf(first, true)];
  const isReason =
    conditionsToReach(call).length > 0 && /reason|message|note/i.test(tree.textOf(first));
  return isReason ? [] : [{ node: first, shutsWhen: true }];
}

function skipUnder(
  tree: ScriptTree,
  call: Call,
  own: ConditionNode[],
  runner?: Runner,
): GateShape[] {
  const conditions = [...conditionsToReach(call), ...own];
  const around = closest(call, isFunction);
  const owner = around && testCallAround(tree, around);
  const atRunTime = around && owner?.kind !== "suite" ? true : undefined;
  return conditions.length > 0 ? [{ conditions, runner: runner ?? owner?.runner, atRunTime }] : [];
}

function isContext(tree: ScriptTree, node: Node): boolean {
  const binding = bindingOf(tree, node);
  if (node.type === "ThisExpression" || initialValue(binding)?.type === "ThisExpression") {
    const holder = closest(node, isFunction);
    return holder !== undefined && holder.parent?.type !== "MethodDefinition";
  }
  if (node.type === "CallExpression") return calleeName(node) === "info";
  if (binding?.parameter === undefined || !isFunction(binding.declaration)) return false;
  return CONTEXT_NAMES.test(binding.identifier.name) || getsContext(tree, binding.declaration);
}

/** Whether a runner calls this function: it is a test's body, a hook or a fixture. */
function getsContext(tree: ScriptTree, body: FunctionNode): boolean {
  if (testCallAround(tree, body)) return true;
  const call = closest(body, (node): node is Call => node.type === "CallExpression");
  return call !== undefined && calleeName(call) === "extend" && !!testerOf(tree, call);
}
