import { isFunction, unwrap } from "../syntax.js";
import { testCallsOf } from "../test-calls.js";
import type { Node, ScriptTree } from "../tree.js";
import { reachesOut, readDefinitions, usefulDefinitions } from "./definitions.js";
import { findHandedOn } from "./handed-on.js";
import { mayHoldGate } from "./prefilter.js";
import { findGateShapes, type ConditionNode } from "./shapes.js";
import { Summariser } from "./summarise.js";
import type { Condition, Expression, Gate, GateFacts } from "./types.js";

export { mayHoldGate };
export type { GateFacts };

/** The gates that may depend on the environment, and the names that may feed any file's gates. */
export function readGateFacts(tree: ScriptTree): GateFacts | undefined {
  const summariser = new Summariser(tree);
  const shapes = mayHoldGate(tree.file, tree.text) ? findGateShapes(tree) : [];
  const found = unique(
    shapes.map((shape) => ({
      ...shape,
      conditions: shape.conditions.map((node) => readCondition(summariser.begin(), node)),
    })),
  );
  const handedOn = (found.length > 0 ? findHandedOn(tree, shapes, summariser.followed) : []).map(
    (node) => summariser.begin().expression(node),
  );
  const all = readDefinitions(summariser);
  const gates = found.filter(({ conditions }) =>
    conditions.some(({ expression }) => reachesOut(expression, all)),
  );
  const needed = gates.flatMap(({ conditions }) => conditions.map(({ expression }) => expression));
  const definitions = usefulDefinitions(tree, all, needed);
  if (gates.length === 0) return definitions.length > 0 ? { gates, definitions } : undefined;
  return {
    gates,
    definitions,
    handedOn: handedOn.filter((expression) => reachesOut(expression, all)),
    deferred: deferredRanges(tree),
  };
}

function readCondition(summariser: Summariser, condition: ConditionNode): Condition {
  const { node, shutsWhen, judged } = condition;
  const value = summariser.expression(node);
  const span = summariser.tree.span(judged === "answer" ? answerOf(node) : node);
  if (judged === undefined) return { ...span, shutsWhen, expression: value };
  if (judged === "tester")
    return { ...span, shutsWhen, expression: { kind: "skips", tester: value } };
  const subject: Expression = { kind: "unknown" };
  const answer: Expression = { kind: "call", callee: value, arguments: [subject] };
  const expression: Expression = { kind: "unary", operator: "ok", operand: answer };
  return { ...span, shutsWhen, expression };
}

/** The expression of a function that is nothing else. */
function answerOf(node: Node): Node {
  const check = unwrap(node);
  if (!isFunction(check) || !check.body) return node;
  if (check.body.type !== "BlockStatement") return check.body;
  const [first] = check.body.body;
  return first?.type === "ReturnStatement" ? (first.argument ?? node) : node;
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
