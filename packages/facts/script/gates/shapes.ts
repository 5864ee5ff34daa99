// Finds the conditions that decide whether a test runs, in each form that runners allow.
import { referenceOf } from "../references.js";
import { bindingOf, functionOf, initialValue } from "../scope.js";
import { calleeName, closest, isFunction, propertyValue, stringOf, unwrap } from "../syntax.js";
import type { Call, FunctionNode } from "../syntax.js";
import { isSkipped, testCallAround, testCallOf, testCallsOf, testerOf } from "../test-calls.js";
import type { Runner, TestCall } from "../test-calls.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";
import { branchesAround } from "./branches.js";

export interface ConditionNode {
  node: Node;
  shutsWhen: boolean;
  /** What is judged is not the node's truth, but the tester it gives or the answer it returns. */
  judged?: "tester" | "answer";
}

export interface GateShape {
  conditions: ConditionNode[];
  runner?: Runner;
  atRunTime?: true;
  isCheck?: true;
}

const CONTEXT_NAMES = /^(?:t|ctx|context|test|testInfo|testContext)$/;
const ASSERTION = /\b(?:expect|assert|should)\b/;

export function findGateShapes(tree: ScriptTree): GateShape[] {
  return [
    ...testCallsOf(tree).flatMap((call) => declaredGates(tree, call)),
    ...tree.nodes("CallExpression").flatMap((call) => gatesOfCall(tree, call)),
    ...destructuredSkips(tree),
    ...tree.nodes("ConditionalExpression").flatMap((node) => chosenTester(tree, node)),
    ...tree.nodes("ReturnStatement").flatMap((node) => earlyReturn(tree, node)),
    ...tree.nodes("AssignmentExpression").flatMap((node) => replacedTester(tree, node)),
  ];
}

/** Options, factories, and the `if` round a test or round all that is in it. */
function declaredGates(tree: ScriptTree, call: TestCall): GateShape[] {
  if (call.kind === "hook" || isSkipped(call)) return [];
  const options = call.options && (initialValue(bindingOf(tree, call.options)) ?? call.options);
  const skip = propertyValue(options, "skip");
  const conditions: ConditionNode[] = [
    ...(skip ? [{ node: skip, shutsWhen: true }] : []),
    ...(call.factory ? [{ node: call.factory, shutsWhen: true, judged: "tester" as const }] : []),
    ...branchesAround(call.node)
      .filter(({ other }) => !other || !declaresRealTest(tree, other))
      .map(({ test, taken }) => ({ node: test, shutsWhen: !taken })),
  ];
  const gates = conditions.map((condition) => ({ conditions: [condition], runner: call.runner }));
  const body = call.kind === "test" && call.body && isFunction(call.body) ? call.body.body : null;
  const [only, second] = body?.type === "BlockStatement" ? body.body : [];
  if (only?.type !== "IfStatement" || second || !ASSERTION.test(tree.textOf(only.consequent))) {
    return gates;
  }
  if (only.alternate && !doesNothing(tree, only.alternate)) return gates;
  const whole = { node: only.test, shutsWhen: false };
  return [...gates, { conditions: [whole], runner: call.runner, atRunTime: true }];
}

function gatesOfCall(tree: ScriptTree, call: Call): GateShape[] {
  const name = calleeName(call);
  const callee = unwrap(call.callee);
  if (name !== undefined && isDefineGate(tree, call, name)) return checksOf(tree, call);
  if (callee.type !== "MemberExpression") return [];
  if (name === "skipIf" || name === "runIf" || name === "if") {
    const [node] = call.arguments;
    const tester = testerOf(tree, callee);
    // Fixtures go by any name, but nothing else has methods that are called so.
    if (!node || (name === "if" && !tester)) return [];
    return [{ conditions: [{ node, shutsWhen: name === "skipIf" }], runner: tester?.runner }];
  }
  return name === "skip" || name === "fixme" ? skipCall(tree, call, unwrap(callee.object)) : [];
}

/** `ctx.skip()`, `this.skip()` and `test.skip(condition)`. */
function skipCall(tree: ScriptTree, call: Call, owner: Node): GateShape[] {
  const tester = testerOf(tree, owner);
  const isSkip = tester ? !testCallOf(tree, call) : isContext(tree, owner);
  return isSkip ? skipUnder(tree, call, tester?.runner) : [];
}

function skipUnder(tree: ScriptTree, call: Call, runner: Runner | undefined): GateShape[] {
  const conditions = conditionsToReach(call);
  const first = call.arguments[0] && unwrap(call.arguments[0]);
  if (first && first.type !== "TemplateLiteral" && stringOf(first) === undefined) {
    // `ctx.skip(reason)` under a condition, where the reason is a variable.
    const isReason = conditions.length > 0 && /reason|message|note/i.test(tree.textOf(first));
    const judged = isFunction(first) ? "answer" : undefined;
    if (!isReason) conditions.push({ node: first, shutsWhen: true, judged });
  }
  const around = closest(call, isFunction);
  const owner = around && testCallAround(tree, around);
  const atRunTime = around && owner?.kind !== "suite" ? true : undefined;
  return conditions.length > 0 ? [{ conditions, runner: runner ?? owner?.runner, atRunTime }] : [];
}

function isContext(tree: ScriptTree, node: Node): boolean {
  if (node.type === "ThisExpression") {
    const holder = closest(node, isFunction);
    return holder !== undefined && holder.parent?.type !== "MethodDefinition";
  }
  if (node.type === "CallExpression") return calleeName(node) === "info";
  const binding = bindingOf(tree, node);
  if (binding?.parameter === undefined || !isFunction(binding.declaration)) return false;
  return (
    CONTEXT_NAMES.test(binding.identifier.name) ||
    testCallAround(tree, binding.declaration) !== undefined
  );
}

/** Vitest's `({ skip }) => { skip(condition) }`. */
function destructuredSkips(tree: ScriptTree): GateShape[] {
  return tree.identifiers("skip").flatMap((name) => {
    const call = name.parent;
    if (call?.type !== "CallExpression" || call.callee !== name) return [];
    const binding = bindingOf(tree, name);
    const owner = binding?.parameter === undefined ? undefined : binding.declaration;
    const test = owner && isFunction(owner) ? testCallAround(tree, owner) : undefined;
    return test ? skipUnder(tree, call, test.runner) : [];
  });
}

/** `condition ? describe : describe.skip` and `describe[condition ? "only" : "skip"]`. */
function chosenTester(tree: ScriptTree, node: NodeOf<"ConditionalExpression">): GateShape[] {
  const { parent } = node;
  const isKey = parent?.type === "MemberExpression" && parent.property === node;
  const tester = testerOf(tree, isKey ? parent : node);
  const choice = tester?.choices.find(({ condition }) => condition === node.test);
  if (!choice) return [];
  return [
    { conditions: [{ node: node.test, shutsWhen: !choice.runsWhen }], runner: tester?.runner },
  ];
}

/** `if (condition) suite = describe.skip`. */
function replacedTester(tree: ScriptTree, node: NodeOf<"AssignmentExpression">): GateShape[] {
  const tester = node.right.type === "MemberExpression" ? testerOf(tree, node.right) : undefined;
  const conditions = tester && isSkipped(tester) ? conditionsToReach(node) : [];
  return conditions.length > 0 ? [{ conditions, runner: tester?.runner }] : [];
}

/** A `return` before a test has asserted anything, or before a suite has declared its tests. */
function earlyReturn(tree: ScriptTree, node: NodeOf<"ReturnStatement">): GateShape[] {
  const conditions = conditionsToReach(node);
  const around = conditions.length > 0 ? closest(node, isFunction) : undefined;
  const call = around && testCallAround(tree, around);
  if (!around || !call || call.kind === "hook" || isSkipped(call)) return [];
  if (call.kind === "suite") {
    const cutsOff = testCallsOf(tree).some(
      ({ node: { start }, kind }) => kind !== "hook" && start > node.end && start < around.end,
    );
    return cutsOff ? [{ conditions, runner: call.runner }] : [];
  }
  const before = withoutComments(tree, around.body?.start ?? node.start, node.end);
  return ASSERTION.test(before.replace(/(["'`]).*?\1/g, ""))
    ? []
    : [{ conditions, runner: call.runner, atRunTime: true }];
}

function withoutComments(tree: ScriptTree, start: number, end: number): string {
  return tree.comments
    .filter((comment) => comment.start >= start && comment.end <= end)
    .reduce((text, comment) => text.replace(tree.textOf(comment), ""), tree.text.slice(start, end));
}

function isDefineGate(tree: ScriptTree, call: Call, name: string): boolean {
  if (!propertyValue(call.arguments[0], "checks")) return false;
  return name === "defineGate" || referenceOf(tree, call.callee)?.path.at(-1) === "defineGate";
}

function checksOf(tree: ScriptTree, call: Call): GateShape[] {
  const option = propertyValue(call.arguments[0], "checks");
  const checks = option && unwrap(initialValue(bindingOf(tree, option)) ?? option);
  if (checks?.type !== "ObjectExpression") return [];
  return checks.properties.flatMap((check): GateShape[] => {
    if (check.type !== "Property") return [];
    const conditions = [{ node: check.value, shutsWhen: false, judged: "answer" as const }];
    return [{ conditions, atRunTime: true, isCheck: true }];
  });
}

function conditionsToReach(node: Node): ConditionNode[] {
  return branchesAround(node).map(({ test, taken }) => ({ node: test, shutsWhen: taken }));
}

/** A branch with tests of its own makes the `if` a choice between tests, not a gate. */
function declaresRealTest(tree: ScriptTree, branch: Node): boolean {
  return testCallsOf(tree).some((call) => {
    if (call.node.start < branch.start || call.node.end > branch.end) return false;
    if (call.kind === "hook" || isSkipped(call) || !call.body) return false;
    const body: FunctionNode | undefined = isFunction(call.body)
      ? call.body
      : functionOf(bindingOf(tree, call.body));
    return !body?.body || !doesNothing(tree, body.body);
  });
}

/** Whether code at most logs, or asserts what is plainly true. */
function doesNothing(tree: ScriptTree, node: Node): boolean {
  const statements = node.type === "BlockStatement" ? node.body : [node];
  return statements.every((statement) =>
    /^(?:console\.|return;?$|expect\(true\))/.test(tree.textOf(statement)),
  );
}
