// Whether a stretch of a test checks anything, going by its text.
import type { Node, ScriptTree } from "../../tree.js";

const ASSERTION =
  /\b(?:expect|assert)(?:\b|[A-Z]\w*\()|\.should\b|\bt\.(?:is|ok|equal|same|true|deepEqual)\(/;
const NO_CHECK = /(["'`]).*?\1|\bexpect\(true\)|\bassert(?:\.ok)?\(true\b/g;

export function asserts(tree: ScriptTree, start: number, end: number): boolean {
  const code = tree.comments
    .filter((comment) => comment.start >= start && comment.end <= end)
    .reduce((text, comment) => text.replace(tree.textOf(comment), ""), tree.text.slice(start, end));
  return ASSERTION.test(code.replace(NO_CHECK, ""));
}

/** Whether code at most logs, or asserts what is plainly true. */
export function doesNothing(tree: ScriptTree, node: Node): boolean {
  const statements = node.type === "BlockStatement" ? node.body : [node];
  return statements.every((statement) =>
    /^(?:console\.|return;?$|expect\(true\)|undefined$)/.test(tree.textOf(statement)),
  );
}
