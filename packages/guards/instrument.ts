// The texts that a run loads in place of the target's module and the test file. Code is only ever
// added within a line, so the line numbers in a runner's messages stay true.
import { hash } from "node:crypto";
import type { Refusal, Variant } from "#languages/guards/types";
import type { Target } from "#languages/javascript/guards/targets";
import { startOfBody } from "#languages/javascript/guards/variants";
import { parseScript } from "#languages/javascript/parse";
import {
  type Call,
  type FunctionNode,
  isDirective,
  isFunction,
  unwrap,
} from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { applyEdits, difference, type Edit, insertion } from "#support/edits";
import { contains, type Offsets } from "#support/offsets";
import { PROBE } from "#tools/guard-run/protocol";
import type { Role } from "#tools/guard-run/tracker";
import type { Instrumented, RunTexts } from "./types.js";

/**
 * The same in JavaScript and strict TypeScript, and it starts with no bracket, which would join it
 * to a line without a semicolon.
 */
const GET_PROBE = `globalThis.Object(globalThis).${PROBE}`;

/** Text to put before and after a range. */
export interface Wrap extends Offsets {
  before: string;
  after: string;
}

/** `wraps` are for the test file, which may hold the target too. */
export function scriptTexts(
  test: ScriptTree,
  target: Target,
  variants: readonly Variant[],
  wraps: readonly Wrap[],
): RunTexts {
  const shared = test.file === target.tree.file ? wraps : [];
  return (variant) => {
    const changed = variant
      ? instrumentVariant(target, variant, shared)
      : instrumentBaseline(target, variants, shared);
    return changed && { ...changed, test: applyWraps(test.text, wraps) };
  };
}

/** Asks the probe whenever the condition leads to the refusal. */
export function scriptSwitch({ condition, when }: Refusal, id: string): Wrap {
  const refuses = `(${probeCall("refuses", id)} ?? true)`;
  return around(condition, "(", when ? `) && ${refuses}` : `) || !${refuses}`);
}

/** Marks the calls that register a guard's test, and lifts the file's own time-outs. */
export function testFileWraps(calls: readonly Call[], roles: ReadonlyMap<Call, Role>): Wrap[] {
  const marks = [...roles].map(([call, role]) =>
    around(call, `${GET_PROBE}.end(${GET_PROBE}.begin("${role}"), `, ")"),
  );
  const timeouts = calls
    .flatMap((call) => call.arguments.slice(1))
    .filter((argument) => argument.type !== "SpreadElement" && !isFunction(unwrap(argument)))
    .map((argument) => around(argument, `${GET_PROBE}.untimed(`, ")"));
  return [...timeouts, ...marks];
}

/** The unchanged function, which also tells which of the variants' places it reaches. */
export function instrumentBaseline(
  { tree, node }: Target,
  variants: readonly Variant[],
  more: readonly Wrap[],
): Instrumented {
  const places = variants.map(({ id, edit }) =>
    before(placeOf(tree, node, edit), probeCall("reached", id)),
  );
  return instrument(tree, node, [...places, ...more]);
}

/** Undefined if the edit leaves no function there. `more` is in the unedited text's offsets. */
export function instrumentVariant(
  { tree, region }: Target,
  { edit }: Variant,
  more: readonly Wrap[],
): Instrumented | undefined {
  const edited = parseScript(tree.file, applyEdits(tree.text, [edit])).tree;
  if (!edited) return undefined;
  const moved = (offset: number): number =>
    offset < edit.end ? offset : offset + edit.text.length - (edit.end - edit.start);
  const end = moved(region.end);
  const [node] = [
    ...edited.descendants(edited.program, (it) => it.start < end && it.end > region.start),
  ]
    .filter(isFunction)
    .filter((it) => it.start >= region.start && it.end <= end)
    .sort((a, b) => b.end - a.end);
  const wraps = more.map((wrap) => ({ ...wrap, start: moved(wrap.start), end: moved(wrap.end) }));
  return node && instrument(edited, node, wraps);
}

/** Wraps nest, and of two round one range the earlier is the outer. */
export function applyWraps(text: string, wraps: readonly Wrap[]): string {
  const outerFirst = [...wraps].sort((a, b) => a.start - b.start || b.end - a.end);
  return applyEdits(text, [
    ...outerFirst.map(({ end, after }) => insertion(end, after)).reverse(),
    ...outerFirst.map(({ start, before }) => insertion(start, before)),
  ]);
}

function instrument(tree: ScriptTree, node: FunctionNode, wraps: readonly Wrap[]): Instrumented {
  const token = hash("sha1", `${node.start}:${tree.text}`).slice(0, 12);
  const end = tree.program.body.at(-1)?.end ?? tree.text.length;
  const loaded = around({ start: end, end }, `;${probeCall("loaded", token)};`, "");
  const called = before(node.body ?? node, probeCall("called", token));
  return { text: applyWraps(tree.text, [called, ...wraps, loaded]), token };
}

/** Code that is loaded where there is no probe, as in a global setup, must still run. */
function probeCall(name: string, argument: string): string {
  return `${GET_PROBE}?.${name}(${JSON.stringify(argument)})`;
}

function around(range: Offsets, before: string, after: string): Wrap {
  return { start: range.start, end: range.end, before, after };
}

/** Runs `code` whenever a node is about to run. */
function before(node: Node, code: string): Wrap {
  if (node.type === "BlockStatement") {
    const at = startOfBody(node);
    return around({ start: at, end: at }, `;${code};`, "");
  }
  if (!isStatement(node)) return around(node, `(${code}, `, ")");
  const listed = /^(?:BlockStatement|SwitchCase|StaticBlock)$/.test(node.parent?.type ?? "");
  return listed
    ? around({ ...node, end: node.start }, `${code};`, "")
    : around(node, `{${code};`, "}");
}

/** The smallest part of a function that holds an edit and may or may not run. */
function placeOf(tree: ScriptTree, fn: FunctionNode, edit: Edit): Node {
  const changed = changedRange(tree.text, edit);
  const { start, end } = changed;
  const holds = (node: Node): boolean => contains(node, changed);
  const places = [...tree.descendants(fn, holds)].filter(holds).filter(isPlace);
  const place = places.at(-1) ?? fn.body ?? fn;
  if (place.type !== "BlockStatement") return place;
  // An edit of several statements is reached with the first of them.
  return place.body.find((it) => it.end > start && it.start < end && isPlace(it)) ?? place;
}

/** Without the context that a replacement repeats to be unique. */
function changedRange(text: string, edit: Edit): Offsets {
  const { start, end } = difference(text.slice(edit.start, edit.end), edit.text);
  return { start: edit.start + start, end: edit.start + end };
}

function isPlace(node: Node): boolean {
  const { parent } = node;
  switch (parent?.type) {
    case "ConditionalExpression":
      return parent.test !== node;
    case "LogicalExpression":
    case "AssignmentPattern":
      return parent.right === node;
    case "ArrowFunctionExpression":
      return parent.body === node;
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
      return parent.body === node;
    // A label must stay on its loop.
    case "LabeledStatement":
      return false;
    default:
      return isStatement(node) && !isDirective(node);
  }
}

function isStatement(node: Node): boolean {
  return node.type.endsWith("Statement") || node.type === "VariableDeclaration";
}
