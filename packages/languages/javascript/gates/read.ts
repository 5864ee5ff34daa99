import { testCallsOf } from "../test-calls.js";
import type { ScriptTree } from "../tree.js";
import { judgedExpression } from "./conditions.js";
import { reachesOut, readDefinitions, usefulDefinitions } from "./definitions.js";
import { findHandedOn } from "./handed-on.js";
import { mayHoldGate } from "./prefilter.js";
import { findGateShapes } from "./shapes/all.js";
import type { ConditionNode } from "./shapes/types.js";
import { Summariser } from "./summarise.js";
import type { Condition, Gate, GateFacts } from "./types.js";

/** The gates that may depend on the environment, and the names that may feed any file's gates. */
export function readGateFacts(tree: ScriptTree): GateFacts | undefined {
  const shapes = mayHoldGate(tree.file, tree.text) ? findGateShapes(tree) : [];
  const summariser = new Summariser(tree, shapes);
  const found = unique(
    shapes.map((shape) => ({
      ...shape,
      conditions: shape.conditions.map((node) => readCondition(summariser.begin(), node)),
    })),
  );
  const all = readDefinitions(summariser);
  const gates = found.filter(({ conditions }) =>
    conditions.some(({ expression }) => reachesOut(expression, all)),
  );
  const needed = gates.flatMap(({ conditions }) => conditions.map(({ expression }) => expression));
  // Only now that the definitions are read is it known which variables lead to the gates.
  const handedOn = (gates.length > 0 ? findHandedOn(tree, shapes, summariser.followed) : [])
    .map((node) => summariser.begin().expression(node))
    .filter((expression) => reachesOut(expression, all));
  const definitions = usefulDefinitions(tree, all, needed);
  if (gates.length === 0) return definitions.length > 0 ? { gates, definitions } : undefined;
  return { gates, definitions, handedOn, deferred: deferredRanges(tree) };
}

function readCondition(summariser: Summariser, condition: ConditionNode): Condition {
  const { node, shown, shutsWhen } = condition;
  const expression = judgedExpression(summariser, condition);
  return { ...summariser.tree.span(shown ?? node), shutsWhen, expression };
}

/** One `if` round many tests is one gate. Gates come in source order. */
function unique(gates: Gate[]): Gate[] {
  const identity = ({ conditions }: Gate): string =>
    conditions.map(({ start, end, shutsWhen }) => `${start}-${end}-${String(shutsWhen)}`).join();
  const startOf = ({ conditions }: Gate): number => conditions[0]?.start ?? 0;
  return [...new Map(gates.map((gate) => [identity(gate), gate])).values()].sort(
    (a, b) => startOf(a) - startOf(b),
  );
}

function deferredRanges(tree: ScriptTree): [number, number][] {
  return testCallsOf(tree).flatMap(({ kind, body }): [number, number][] =>
    kind !== "suite" && body && /env/i.test(tree.textOf(body)) ? [[body.start, body.end]] : [],
  );
}
