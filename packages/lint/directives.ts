// The comments through which a file speaks to ESLint about our rules, in any format.
import { isComponent } from "#languages/javascript/components";
import { disableCommentsIn } from "#languages/python/literals";
import type { Registry } from "#model/registry";
import type { Offsets } from "#support/offsets";

export interface Directive extends Offsets {
  type: "Line" | "Block";
  value: string;
}

/** One that names our rules, or no rule at all. */
const OURS =
  /eslint[^]{0,2000}?livegate\/|eslint-(?:disable(?:-next-line|-line)?|enable)[ \t]*(?:--|\*\/|$)/m;
const SLASH_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/(.*)|\/\*([^]*?)\*\//g;
const HASH_COMMENT = /(?<=^|\s)[#;]([ \t]*eslint.*)|<!--([^]*?)-->/gm;

export function directivesOf(registry: Registry, file: string, text: string): Directive[] {
  if (registry.hasMark(file, "python")) return pythonDirectives(registry, file, text);
  if (!OURS.test(text)) return [];
  return commentsOf(registry, file, text)
    .filter(({ value }) => /^\s*eslint/.test(value) && OURS.test(value))
    .sort((a, b) => a.start - b.start);
}

/** ESLint does not lint Python, so there the comments have our own name. It is told them in its words. */
function pythonDirectives(registry: Registry, file: string, text: string): Directive[] {
  const tree = text.includes("livegate-disable") ? registry.pythonTree(file) : undefined;
  return (tree ? disableCommentsIn(tree) : []).map(({ start, end, kind, rules }) => {
    const value = ` eslint-disable-${kind} ${rules.map((name) => `livegate/${name}`).join(", ")}`;
    return { start, end, type: "Line", value };
  });
}

function commentsOf(registry: Registry, file: string, text: string): Directive[] {
  if (/\.jsonc?$/.test(file)) return matching(text, SLASH_COMMENT, "Line");
  // These formats have no block comments, so a line comment may do all that one can.
  const marked = (): Directive[] => matching(text, HASH_COMMENT, "Block");
  if (!registry.hasMark(file, "script")) return marked();
  return [...(registry.tree(file)?.comments ?? []), ...(isComponent(file) ? marked() : [])];
}

function matching(text: string, pattern: RegExp, lineType: Directive["type"]): Directive[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: line, 2: block, index }) => {
    const value = line ?? block;
    const type = line === undefined ? "Block" : lineType;
    return value === undefined ? [] : [{ type, value, start: index, end: index + whole.length }];
  });
}
