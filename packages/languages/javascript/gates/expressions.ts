// Makes the expressions that need no walk through the tree.
import type { Expression } from "../../facts/gates.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";
import type { GateShape } from "./shapes/types.js";

/** What the summaries of an expression's parts need from the whole. */
export interface Summariser {
  readonly tree: ScriptTree;
  readonly shapes: readonly GateShape[];
  /** Its allowance of nodes is used up. */
  readonly isSpent: boolean;
  expression(node: Node | null | undefined): Expression;
}

export const UNKNOWN: Expression = { kind: "unknown" };

/** Modules that say whether this is CI, and the export that does. */
const CI_FLAGS = /^(?:is-ci:(?:default)?|(?:ci-info|std-env):(?:default\.)?isCI)$/;

export function binary(operator: string, left: Expression, right: Expression): Expression {
  const isBlank = left.kind === "unknown" && right.kind === "unknown";
  return isBlank ? UNKNOWN : { kind: "binary", operator, left, right };
}

export function member(object: Expression, property: string | Expression, at: Node): Expression {
  if (object.kind === "unknown") return UNKNOWN;
  if (object.kind === "import" && typeof property === "string") {
    const { from = "", path } = object.reference;
    return ciFlag(from, [...path, property], at) ?? importOf(from, [...path, property]);
  }
  return { kind: "member", object, property, at: at.start };
}

export function importOf(from: string, path: string[]): Expression {
  const isBuiltIn = /^(?:node:|(?:fs|os|path|child_process)(?:\/|$))/.test(from);
  return isBuiltIn ? UNKNOWN : { kind: "import", reference: { from, path } };
}

export function ciFlag(from: string, path: readonly string[], at: Node): Expression | undefined {
  if (!CI_FLAGS.test(`${from}:${path.join(".")}`)) return undefined;
  const callee: Expression = { kind: "global", name: "Boolean" };
  return { kind: "call", callee, arguments: [member({ kind: "environment" }, "CI", at)] };
}

export function summariseLiteral(node: NodeOf<"Literal">): Expression {
  const { start, end, value, raw } = node;
  if ("regex" in node) return { kind: "regexp", start, end };
  if (typeof value === "number") return { kind: "number", start, end };
  if (typeof value === "boolean" || value === null) return { kind: "constant", value };
  const isExact = typeof value === "string" && raw?.slice(1, -1) === value;
  return isExact ? { kind: "string", start: start + 1, end: end - 1 } : UNKNOWN;
}
