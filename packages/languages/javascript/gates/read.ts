import { isTestPath } from "#sources/test-paths";
import type { Condition, GateFacts } from "../../facts/gates.js";
import { testCallsOf } from "../test-calls.js";
import type { ScriptTree } from "../tree.js";
import { judgedExpression } from "./conditions.js";
import { gatesOfTests } from "./coverage.js";
import { reachesOut, readDefinitions, usefulDefinitions } from "./definitions.js";
import { findHandedOn } from "./handed-on.js";
import { importsTestRunner, mayHoldGate } from "./prefilter.js";
import { sendsRequests } from "./requests.js";
import { findGateShapes } from "./shapes/all.js";
import type { ConditionNode, GateShape } from "./shapes/types.js";
import { ScriptSummariser } from "./summarise.js";

/** The gates that may depend on the environment, and the names that may feed any file's gates. */
export function readGateFacts(tree: ScriptTree): GateFacts | undefined {
  const shapes = mayHoldGate(tree.file, tree.text) ? findGateShapes(tree) : [];
  const summariser = new ScriptSummariser(tree, shapes);
  const found = unique(shapes).map((shape) => {
    const conditions = shape.conditions.map((node) => readCondition(summariser.begin(), node));
    return { gate: { ...shape, conditions }, node: shape.conditions.at(-1)?.node };
  });
  const all = readDefinitions(summariser);
  const kept = found.filter(({ gate }) =>
    gate.conditions.some(({ expression }) => reachesOut(expression, all)),
  );
  const gates = kept.map(({ gate }) => gate);
  const needed = gates.flatMap(({ conditions }) => conditions.map(({ expression }) => expression));
  // Only now that the definitions are read is it known which variables lead to the gates.
  const handedOn = (gates.length > 0 ? findHandedOn(tree, shapes, summariser.followed) : [])
    .map((node) => summariser.begin().expression(node))
    .filter((expression) => reachesOut(expression, all));
  const definitions = usefulDefinitions(tree, all, needed);
  if (gates.length === 0 && !isTestPath(tree.file) && !importsTestRunner(tree.text))
    return definitions.length > 0 ? { gates, definitions } : undefined;
  return {
    gates,
    definitions,
    tests: gatesOfTests(
      tree,
      kept.map(({ node }) => node),
    ),
    ...(testCallsOf(tree).some(({ guessed }) => guessed) && { importsTester: true }),
    ...(sendsRequests(tree) && { sendsRequests: true }),
    ...(gates.length > 0 && { handedOn, deferred: deferredRanges(tree) }),
  };
}

function readCondition(summariser: ScriptSummariser, condition: ConditionNode): Condition {
  const { node, shown, shutsWhen } = condition;
  const expression = judgedExpression(summariser, condition);
  return { ...summariser.tree.span(shown ?? node), shutsWhen, expression };
}

/** One `if` round many tests is one gate. Gates come in source order. */
function unique(gates: GateShape[]): GateShape[] {
  const identity = ({ conditions }: GateShape): string =>
    conditions
      .map(({ node, shutsWhen }) => `${node.start}-${node.end}-${String(shutsWhen)}`)
      .join();
  const startOf = ({ conditions }: GateShape): number => conditions[0]?.node.start ?? 0;
  return [...new Map(gates.map((gate) => [identity(gate), gate])).values()].sort(
    (a, b) => startOf(a) - startOf(b),
  );
}

function deferredRanges(tree: ScriptTree): [number, number][] {
  return testCallsOf(tree).flatMap(({ kind, body }): [number, number][] =>
    kind !== "suite" && body && /env/i.test(tree.textOf(body)) ? [[body.start, body.end]] : [],
  );
}
