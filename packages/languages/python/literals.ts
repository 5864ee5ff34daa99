// The parts of a module that are data or prose, and so may hold a value.
import { contains, type Offsets } from "#support/offsets";
import { parentOf, type PythonTree } from "./tree.js";

/** Strings without their quotes, and numbers. */
export function dataIn(tree: PythonTree): Offsets[] {
  return tree
    .nodes("Constant")
    .filter(({ value }) => value !== null && typeof value !== "boolean")
    .map((node) =>
      parentOf(node)?.nodeType === "JoinedStr" ? tree.span(node) : tree.innerSpan(node),
    )
    .filter(({ start, end }) => end > start);
}

export function commentsIn(tree: PythonTree): Offsets[] {
  const strings = tree.nodes("Constant", "JoinedStr").map((node) => tree.span(node));
  const comments: Offsets[] = [];
  for (const { index: start } of tree.text.matchAll(/#/g)) {
    const mark = { start, end: start + 1 };
    if (start < (comments.at(-1)?.end ?? 0) || strings.some((each) => contains(each, mark)))
      continue;
    const line = tree.lines.lineAt(start);
    comments.push({ start, end: tree.lines.startOf(line) + tree.lines.textOf(line).length });
  }
  return comments;
}

const DIRECTIVE = /# *livegate-disable-(line|next-line)\b((?:(?! --|#).)*)/;

/** With no `rules`, a comment is for all of them. `silences` is a line. */
export function disableCommentsIn(
  tree: PythonTree,
): (Offsets & { kind: string; rules: string[]; silences: number })[] {
  const comments = tree.text.includes("livegate-disable") ? tree.memo(commentsIn) : [];
  return comments.flatMap((comment) => {
    const [, kind, names = ""] = DIRECTIVE.exec(tree.textOf(comment)) ?? [];
    const rules = (names.match(/[a-z][\w/-]*/g) ?? []).map((name) => name.replace("livegate/", ""));
    const silences = tree.lines.lineAt(comment.start) + Number(kind === "next-line");
    return kind === undefined ? [] : { ...comment, kind, rules, silences };
  });
}
