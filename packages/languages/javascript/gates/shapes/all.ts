// Finds the conditions that decide whether a test runs, in each form that runners allow.
import { testCallsOf } from "../../test-calls.js";
import type { ScriptTree } from "../../tree.js";
import { checksOf } from "./checks.js";
import { declaredGates } from "./declarations.js";
import { earlyExits } from "./early-exits.js";
import { skipCalls } from "./skip-calls.js";
import { chosenTesters } from "./testers.js";
import type { GateShape } from "./types.js";

export function findGateShapes(tree: ScriptTree): GateShape[] {
  return [
    ...testCallsOf(tree).flatMap((call) => declaredGates(tree, call)),
    ...tree.nodes("CallExpression").flatMap((call) => checksOf(tree, call)),
    ...skipCalls(tree),
    ...chosenTesters(tree),
    ...earlyExits(tree),
  ];
}
