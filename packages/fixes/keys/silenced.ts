// One fix rewrites many findings, so it must leave out those that ESLint will not report.
import { isComponent } from "#languages/javascript/components";
import type { ScriptTree } from "#languages/javascript/tree";

const DIRECTIVE =
  /^\s*(?:es|ox)lint-(disable(?:-next-line|-line)?|enable)(?:\s([^]*?))?(?:\s--+\s[^]*)?$/;

/** Tells whether a comment turns a rule off at an offset, whatever the plugin is called. */
export function silencerOf(tree: ScriptTree, rule: string): (offset: number) => boolean {
  const { lines } = tree;
  const silentLines = new Set<number>();
  const switches: { start: number; isOff: boolean }[] = [];
  for (const { type, value, start, end } of [...tree.comments, ...markupComments(tree)]) {
    const [, kind, list = ""] = DIRECTIVE.exec(value) ?? [];
    const names = list.replace(/^--+\s[^]*/, "").match(/[^\s,"']+/g);
    if (kind === undefined || (names && !names.some((name) => name.endsWith(`/${rule}`)))) continue;
    if (kind === "disable-line") silentLines.add(lines.lineAt(start));
    else if (kind === "disable-next-line") silentLines.add(lines.lineAt(end) + 1);
    // ESLint takes `eslint-enable` only from a block comment.
    else if (kind === "disable" || type === "Block")
      switches.push({ start, isOff: kind === "disable" });
  }
  switches.sort((a, b) => a.start - b.start);
  return (offset) =>
    silentLines.has(lines.lineAt(offset)) ||
    (switches.findLast(({ start }) => start < offset)?.isOff ?? false);
}

function markupComments({ file, text }: ScriptTree): ScriptTree["comments"] {
  return (isComponent(file) ? [...text.matchAll(/<!--([^]*?)-->/g)] : []).map(
    ({ index, 0: whole, 1: value = "" }) => ({
      type: "Block",
      value,
      start: index,
      end: index + whole.length,
    }),
  );
}
