// Lays a long list of imported names out one a line, as a formatter would.
import type { ScriptTree } from "#languages/javascript/tree";

/** The range of usual line limits. A file's longest line tells where in it the file stands. */
const [NARROWEST, WIDEST] = [80, 120];
const NAMES_IN_BRACES = /^([\w$ ,]*\{) ?([\w$ :]+(?:,[\w$ :]*[\w$])+),? ?(\}[^{]*)$/;

/** The lines for a statement that is given on one, without the statement's own indent. */
export function wrapped(tree: ScriptTree, statement: string, indent: string): string[] {
  const [, open, list, close] = NAMES_IN_BRACES.exec(statement) ?? [];
  if (!open || !list || !close || (indent + statement).length <= NARROWEST) return [statement];
  const { width, step, comma } = tree.memo(layoutOf);
  if ((indent + statement).length <= width) return [statement];
  const names = list.split(",").map((name) => step + name.trim());
  return [
    open,
    ...names.map((name, index) => name + (index + 1 < names.length ? "," : comma)),
    close,
  ];
}

function layoutOf({ text }: ScriptTree): { width: number; step: string; comma: string } {
  const width = text
    .split(/\r?\n/)
    .filter(({ length }) => length <= WIDEST)
    .reduce((longest, { length }) => Math.max(longest, length), NARROWEST);
  const [, outer = "", inner = "  "] = /^([ \t]*)\S.*[{[(]\r?\n([ \t]+)[^\s*]/m.exec(text) ?? [];
  const hasLists = /,\r?\n/.test(text);
  return {
    width,
    step: inner.slice(outer.length) || "  ",
    comma: !hasLists || /,\r?\n[ \t]*[}\]]/.test(text) ? "," : "",
  };
}
