// Leaving a test before it has asserted anything, or a suite or a file before its tests.
import { bindingOf, functionOf } from "../../scope.js";
import { closest, dottedName, type FunctionNode, isFunction } from "../../syntax.js";
import { isSkipped, type TestCall, testCallAround, testCallsOf } from "../../test-calls.js";
import type { Node, ScriptTree } from "../../tree.js";
import { asserts } from "./assertions.js";
import { conditionsToReach, type GateShape } from "./types.js";

export function earlyExits(tree: ScriptTree): GateShape[] {
  const exits = tree.text.includes("process.exit(") ? tree.nodes("CallExpression") : [];
  const quietExits = exits.filter(
    (call) =>
      dottedName(call.callee) === "process.exit" &&
      /\(0?\)$/.test(tree.textOf(call)) &&
      !closest(call, isFunction),
  );
  return [...tree.nodes("ReturnStatement"), ...quietExits].flatMap((node) => gateOf(tree, node));
}

function gateOf(tree: ScriptTree, exit: Node): GateShape[] {
  const conditions = conditionsToReach(exit);
  if (conditions.length === 0) return [];
  const around = closest(exit, isFunction);
  const call = around && testOf(tree, around);
  if (around && (!call || call.kind === "hook" || isSkipped(call))) return [];
  if (!around || call?.kind === "suite") {
    const cutOff = testCallsOf(tree).find(
      ({ node: { start }, kind }) =>
        kind !== "hook" && start > exit.end && start < (around?.end ?? Infinity),
    );
    return cutOff ? [{ conditions, runner: cutOff.runner }] : [];
  }
  const start = around.body?.start ?? exit.start;
  if (asserts(tree, start, exit.end)) return [];
  // A test that has done its work through helpers may leave out a last step that checks nothing.
  const hasWorked = /\bawait\b/.test(tree.text.slice(start, conditions[0]?.node.start));
  if (hasWorked && !asserts(tree, exit.end, around.end)) return [];
  return [{ conditions, runner: call?.runner, atRunTime: true }];
}

/** The test whose body this is, written in place or given by name. */
function testOf(tree: ScriptTree, body: FunctionNode): TestCall | undefined {
  return testCallAround(tree, body) ?? tree.memo(namedBodies).get(body);
}

function namedBodies(tree: ScriptTree): Map<Node | undefined, TestCall> {
  return new Map(
    testCallsOf(tree).map((call) => [call.body && functionOf(bindingOf(tree, call.body)), call]),
  );
}
