// Gates on a test's declaration: options, factories, and an `if` round it or round all it asserts.
import { contains } from "#support/offsets";
import { bindingOf, functionOf, valueBehind } from "../../scope.js";
import { calleeName, closest, isFunction, propertyValue, unwrap } from "../../syntax.js";
import { isSkipped, type TestCall, testCallsOf } from "../../test-calls.js";
import type { Node, ScriptTree } from "../../tree.js";
import { type Branch, branchesAround } from "../branches.js";
import { asserts, doesNothing } from "./assertions.js";
import type { ConditionNode, GateShape } from "./types.js";

export function declaredGates(tree: ScriptTree, call: TestCall): GateShape[] {
  if (call.kind === "hook" || isSkipped(call)) return [];
  const { runner, factory } = call;
  const conditions: ConditionNode[] = [
    ...optionsOf(tree, call),
    ...(factory ? [{ node: factory, shutsWhen: true, judged: "tester" as const }] : []),
    ...branchesThroughLoops(call.node)
      .filter(({ other }) => !other || !declaresRealTest(tree, other))
      .map(({ test, taken }) => ({ node: test, shutsWhen: !taken })),
  ];
  return [
    ...conditions.map((condition) => ({ conditions: [condition], runner })),
    ...aroundAssertions(tree, call),
  ];
}

function optionsOf(tree: ScriptTree, { node, options }: TestCall): ConditionNode[] {
  const [first, second, third] = node.arguments.map(unwrap);
  // node:test needs no title. Anything between a title and a body is options.
  const given = options ?? (first?.type === "ObjectExpression" ? first : third && second);
  if (!given || isFunction(given)) return [];
  const value = valueBehind(tree, given);
  const skip = propertyValue(value, "skip");
  if (skip) return [{ node: skip, shutsWhen: true }];
  const mayHoldSkip = value.type !== "ObjectExpression" || tree.textOf(value).includes("...");
  return mayHoldSkip ? [{ node: given, shutsWhen: true, judged: "options" }] : [];
}

function branchesThroughLoops(node: Node): Branch[] {
  const loop = closest(node, isFunction)?.parent;
  const isLoop =
    loop?.type === "CallExpression" && /^(?:forEach|map)$/.test(calleeName(loop) ?? "");
  return [...(isLoop ? branchesThroughLoops(loop) : []), ...branchesAround(node)];
}

/** A test whose last statement is an `if` that holds all of its assertions. */
function aroundAssertions(tree: ScriptTree, { kind, body, runner }: TestCall): GateShape[] {
  const block = kind === "test" && body && isFunction(body) ? body.body : undefined;
  const last = block?.type === "BlockStatement" ? block.body.at(-1) : undefined;
  if (!block || last?.type !== "IfStatement") return [];
  // What is awaited beforehand may be a check of its own.
  const before = tree.text.slice(block.start, last.start);
  if (/\bawait\b/.test(before) || asserts(tree, block.start, last.start)) return [];
  return [last.consequent, last.alternate].flatMap((branch, index): GateShape[] => {
    const other = index === 0 ? last.alternate : last.consequent;
    if (!branch || !asserts(tree, branch.start, branch.end)) return [];
    if (other && !doesNothing(tree, other)) return [];
    return [{ conditions: [{ node: last.test, shutsWhen: index > 0 }], runner, atRunTime: true }];
  });
}

/** A branch with tests of its own makes the `if` a choice between tests, not a gate. */
function declaresRealTest(tree: ScriptTree, branch: Node): boolean {
  return testCallsOf(tree).some((call) => {
    if (!contains(branch, call.node)) return false;
    if (call.kind === "hook" || isSkipped(call) || !call.body) return false;
    const body = isFunction(call.body) ? call.body : functionOf(bindingOf(tree, call.body));
    return !body?.body || !doesNothing(tree, body.body);
  });
}
