// Code that is shown to people may hold a value anywhere, so only what is known to be none stays.
import { bindingOf, usesOf } from "#languages/javascript/scope";
import { isFunction } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { commentsIn, dataIn } from "#languages/python/literals";
import { PythonTree } from "#languages/python/tree";
import { isKeyShaped } from "#sources/key-names";
import { append } from "#support/collections";
import { applyEdits, type Edit } from "#support/edits";
import type { Lines } from "#support/lines";
import { contains, type Offsets } from "#support/offsets";
import { textOf } from "#tools/texts";
import { keysOf } from "./keys/keys.js";
import type { Registry } from "./registry.js";

const MASK = "…";
const HARMLESS_START = /^[\s#"'{[,-]*(?:(?:export|ENV|name:|key:|Environment=)\s*["']?)?$/;

/** One line, masked, in three parts: before a range of its columns, the range, and after it. */
export function maskedLine(
  registry: Registry,
  file: string,
  lines: Lines,
  line: number,
  [start, end]: [number, number],
): [string, string, string] {
  const text = lines.textOf(line);
  const parts: [string, string, string] = [
    text.slice(0, start),
    text.slice(start, end),
    text.slice(end),
  ];
  if (file === registry.config.file) return parts;
  // A line alone does not show that it lies within a template or a comment.
  const byLine = registry.memo(hiddenIn, file);
  if (!byLine) return maskedData(parts);

  const at = lines.startOf(line);
  const marked = { start: at + start, end: at + end };
  const isShown = (data: Offsets): boolean => {
    const isReported = data.start <= marked.start && marked.end <= data.end + 1;
    if (isReported && end - start >= data.end - data.start) return true;
    const word = lines.text.slice(data.start, data.end);
    return isKeyShaped(word) && keysOf(registry).has(word);
  };
  const whole = { start: at, end: at + text.length };
  const hidden = (byLine.get(line) ?? []).filter((data) => overlaps(data, whole) && !isShown(data));
  const shown = (from: number, to: number): string =>
    without(lines, hidden, { start: from, end: to });
  return [shown(at, marked.start), shown(marked.start, marked.end), shown(marked.end, whole.end)];
}

/** By line. Undefined for a file that is no script, or that has changed since its lines were read. */
function hiddenIn(registry: Registry, file: string): Map<number, Offsets[]> | undefined {
  const tree = registry.tree(file) ?? registry.pythonTree(file);
  if (tree?.text !== textOf(registry, file)) return undefined;
  const all =
    tree instanceof PythonTree
      ? [...tree.memo(dataIn), ...tree.memo(commentsIn)]
      : [...tree.memo(literalsOf), ...tree.comments, ...gapsOf(tree)];
  const byLine = new Map<number, Offsets[]>();
  for (const { start, end } of all)
    for (let line = tree.lines.lineAt(start); line <= tree.lines.lineAt(end); line++)
      append(byLine, line, { start, end });
  return byLine;
}

/** The texts of the literals in each statement of a Python module that has a key, or a name for its value. */
export function valuesBesidePythonKeys(registry: Registry, tree: PythonTree): Set<string> {
  const places = keysOf(registry)
    .inFile(tree.file)
    .filter(({ via }) => via !== "constant");
  const statements = tree
    .nodes("Assign", "AnnAssign", "Return", "Expr", "Compare", "BoolOp")
    .map((node) => tree.span(node));
  const own = statements.filter((each) => places.some((place) => contains(each, place)));
  const names = own.flatMap((each) => /^(\w+)\s*[:=]/.exec(tree.textOf(each))?.[1] ?? []);
  const using = statements.filter((each) =>
    tree
      .textOf(each)
      .match(/\w+/g)
      ?.some((word) => names.includes(word)),
  );
  const values = tree
    .memo(dataIn)
    .filter(
      (data) =>
        [...own, ...using].some((each) => contains(each, data)) &&
        !places.some((place) => overlaps(place, data)),
    );
  return new Set(values.map((data) => tree.textOf(data)));
}

/** In a deployment file nearly all that is not a key is a value. */
function maskedData([before, marked, after]: [string, string, string]): [string, string, string] {
  const punctuation = /^["']?[ \t]*[:=]?[ \t]*/.exec(after)?.[0] ?? "";
  const rest = after.slice(punctuation.length).trim();
  return [
    HARMLESS_START.test(before) ? before : `${MASK} `,
    marked.replace(/(?<==)[^]+/, MASK),
    punctuation + (rest === "" ? "" : MASK),
  ];
}

/** The texts of the literals that share an expression with a key, or with a name for its value. */
export function valuesBesideKeys(registry: Registry, tree: ScriptTree): Set<string> {
  const places = keysOf(registry).inFile(tree.file);
  const expressions = places.flatMap((place) => {
    const holds = (node: Node): boolean => contains(node, place);
    const node = [...tree.descendants(tree.program, holds)].findLast(holds);
    if (!node || place.via === "constant") return [];
    const own = expressionRound(node);
    return [own, ...usesOfResult(tree, own).map(expressionRound)];
  });
  const values = tree
    .memo(literalsOf)
    .filter((data) => expressions.some((expression) => contains(expression, data)))
    .filter((data) => !places.some((place) => overlaps(place, data)));
  return new Set(values.map((data) => tree.textOf(data)));
}

/** A stretch of a script, with the literals that have one of these texts masked. */
export function maskedValues(
  tree: ScriptTree | PythonTree,
  values: Set<string>,
  range: Offsets,
): string {
  const hidden = (tree instanceof PythonTree ? tree.memo(dataIn) : tree.memo(literalsOf)).filter(
    (data) => values.has(tree.textOf(data)),
  );
  return without(tree, hidden, range);
}

/** The largest expression, declarator or field that holds a node, within its function. */
function expressionRound(node: Node): Node {
  let outer = node;
  while (outer.parent && !isFunction(outer.parent) && !endsExpression(outer.parent))
    outer = outer.parent;
  // The cases of a `switch` are what its value is compared with.
  return outer.parent?.type === "SwitchStatement" ? outer.parent : outer;
}

function endsExpression({ type }: Node): boolean {
  return /(?:Statement|Declaration|Body|^Program|^SwitchCase)$/.test(type);
}

function usesOfResult(tree: ScriptTree, node: Node): Node[] {
  if (node.type !== "VariableDeclarator") return [];
  return [...tree.descendants(node.id)].flatMap((name) => {
    const binding = bindingOf(tree, name);
    return binding ? usesOf(tree, binding) : [];
  });
}

/** Strings without their quotes, numbers, regular expressions, and the text of templates and JSX. */
function literalsOf(tree: ScriptTree): Offsets[] {
  const literals = tree
    .nodes("Literal")
    .filter(({ raw }) => !/^(?:true|false|null)$/.test(raw ?? ""))
    .map(({ start, end, value }) =>
      typeof value === "string" ? { start: start + 1, end: end - 1 } : { start, end },
    );
  // In TypeScript's form of the tree, a template's parts take in the punctuation round them.
  const templates = tree
    .nodes("TemplateLiteral")
    .flatMap(({ start: opening, quasis }) =>
      quasis[0]?.start === opening
        ? quasis.map(({ start, end, tail }) => ({ start: start + 1, end: end - (tail ? 1 : 2) }))
        : quasis,
    );
  return [...literals, ...templates, ...tree.nodes("JSXText")].filter(
    (data) => tree.textOf(data).trim() !== "",
  );
}

/** What lies between a script's statements, which in a component is its markup. */
function gapsOf(tree: ScriptTree): Offsets[] {
  const { body } = tree.program;
  return [...body, undefined]
    .map((next, index) => ({
      start: body[index - 1]?.end ?? 0,
      end: next?.start ?? tree.text.length,
    }))
    .filter((gap) => tree.textOf(gap).trim() !== "");
}

function without({ text }: { text: string }, hidden: readonly Offsets[], range: Offsets): string {
  const masks: Edit[] = [];
  for (const data of hidden.filter((it) => overlaps(it, range)).sort((a, b) => a.start - b.start)) {
    const start = Math.max(data.start, range.start) - range.start;
    const end = Math.min(data.end, range.end) - range.start;
    const last = masks.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else masks.push({ start, end, text: MASK });
  }
  return applyEdits(text.slice(range.start, range.end), masks);
}

function overlaps(a: Offsets, b: Offsets): boolean {
  return a.start < b.end && b.start < a.end;
}
