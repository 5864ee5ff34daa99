import { type Edit, insertion } from "#support/edits";
import { numberedVariants } from "../../guards/options.js";
import type { Variant } from "../../guards/types.js";
import { type FunctionNode, isDirective, isFunction } from "../syntax.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";

const OPPOSITES: Readonly<Record<string, string | undefined>> = {
  ...{ "===": "!==", "!==": "===", "==": "!=", "!=": "==" },
  ...{ "<": ">=", ">=": "<", ">": "<=", "<=": ">" },
};

/** Numbered within the function's own body, so that an edit elsewhere does not change an id. */
export function generatedVariants(tree: ScriptTree, node: FunctionNode): Variant[] {
  const { body } = node;
  if (!body) return [];
  const own = isFunction(body) ? [] : [...tree.descendants(body, (inner) => !isFunction(inner))];
  const negations = own
    .filter((inner) => inner.type === "IfStatement")
    .map(({ test }) => ({ start: test.start, end: test.end, text: `!(${tree.textOf(test)})` }));
  const flips = own.flatMap((inner) =>
    inner.type === "BinaryExpression" ? flip(tree, inner) : [],
  );
  const constants = node.generator ? [] : ["true", "false", "undefined"];
  return [
    ...constants.map((value) => ({ id: `return-${value}`, edit: returning(body, value) })),
    ...numberedVariants("negate-if", negations),
    ...numberedVariants("flip-cmp", flips),
  ];
}

/** Where a statement can go first in a block: after `"use strict"` and its kin. */
export function startOfBody(block: { start: number; body: readonly Node[] }): number {
  return block.body.findLast(isDirective)?.end ?? block.start + 1;
}

function returning(body: Node, value: string): Edit {
  if (body.type !== "BlockStatement") return { start: body.start, end: body.end, text: value };
  const start = startOfBody(body);
  const afterDirective = start > body.start + 1 ? ";" : "";
  return insertion(start, `${afterDirective} return ${value};`);
}

function flip(tree: ScriptTree, { left, operator, right }: NodeOf<"BinaryExpression">): Edit[] {
  const text = OPPOSITES[operator];
  if (text === undefined) return [];
  const between = tree.text
    .slice(left.end, right.start)
    .replace(/\/\*[^]*?\*\/|\/\/.*/g, (comment) => " ".repeat(comment.length));
  const start = left.end + between.indexOf(operator);
  return [{ start, end: start + operator.length, text }];
}
