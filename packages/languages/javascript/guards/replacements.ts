import { applyEdits, type Edit } from "#support/edits";
import type { Offsets } from "#support/offsets";
import type { EditProblem } from "../../guards/types.js";
import { parseScript } from "../parse.js";
import { bindingsNamed, isVariable, lookUp } from "../scope.js";
import { closest, isFunction } from "../syntax.js";
import type { Identifier, Node, ScriptTree } from "../tree.js";

/**
 * Globals that a defect may bring in, beside those that the module already uses. A list, not this
 * process's `globalThis`, so that machines agree; and without `name`, `status` and the other
 * browser globals that are far more often slips.
 */
const GLOBALS = new Set(
  `undefined NaN Infinity globalThis global arguments console process require module exports fetch
  __dirname __filename crypto performance structuredClone queueMicrotask atob btoa eval isNaN
  isFinite parseInt parseFloat decodeURI decodeURIComponent encodeURI encodeURIComponent escape
  unescape setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate window
  document navigator localStorage sessionStorage Object Function Array Number Boolean String Symbol
  BigInt Date Promise RegExp JSON Math Intl Reflect Proxy Atomics Iterator Map Set WeakMap WeakSet
  WeakRef Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  DOMException ArrayBuffer SharedArrayBuffer DataView Int8Array Int16Array Int32Array Uint8Array
  Uint8ClampedArray Uint16Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array
  Buffer URL URLSearchParams TextEncoder TextDecoder AbortController AbortSignal Blob File FormData
  Headers Request Response ReadableStream WritableStream TransformStream Event EventTarget
  CustomEvent MessageChannel WebSocket`.split(/\s+/),
);

/** TypeScript's nodes that hold code which runs. All its others are types. */
const HOLDS_CODE =
  /^TS(?:ModuleBlock|ModuleDeclaration|Enum\w+|ParameterProperty|ExportAssignment)$/;
const IS_A_CAST = /^TS(?:As|Satisfies|NonNull|Instantiation)Expression$|^TSTypeAssertion$/;

export function problemOfEdit(tree: ScriptTree, edit: Edit): EditProblem | undefined {
  const edited = parseScript(tree.file, applyEdits(tree.text, [edit])).tree;
  if (!edited || misplacesKeyword(edited, edit)) return { kind: "syntax" };
  // The removed text counts too: it may have declared a name that the rest still uses.
  const added = { start: edit.start, end: edit.start + edit.text.length };
  if (wordsIn(edited.text, added).some((word) => isDeclaredTwice(edited, word))) {
    return { kind: "syntax" };
  }
  const name = [...wordsIn(edited.text, added), ...wordsIn(tree.text, edit)].find(
    (word) => !GLOBALS.has(word) && isUndeclared(edited, word) && !isUndeclared(tree, word),
  );
  const unknown = name ?? unknownPrivateName(tree, edited);
  return unknown === undefined ? undefined : { kind: "unknown", name: unknown };
}

function unknownPrivateName(tree: ScriptTree, edited: ScriptTree): string | undefined {
  const known = new Set(tree.nodes("PrivateIdentifier").map(({ name }) => name));
  const unknown = edited.nodes("PrivateIdentifier").find(({ name }) => !known.has(name));
  return unknown?.parent?.type === "MemberExpression" ? `#${unknown.name}` : undefined;
}

/** The words in a range, with the rest of any that it cuts through. */
function wordsIn(text: string, { start, end }: Offsets): string[] {
  while (/[\w$]/.test(text.charAt(start - 1))) start--;
  while (/[\w$]/.test(text.charAt(end))) end++;
  return text.slice(start, end).match(/[\p{ID_Continue}$]+/gu) ?? [];
}

/** The parser, which tries several dialects, lets these through. */
function misplacesKeyword(edited: ScriptTree, edit: Edit): boolean {
  const isNew = ({ start }: Node): boolean =>
    start >= edit.start && start < edit.start + edit.text.length;
  const isLoop = (node: Node): node is Node =>
    isFunction(node) || /^(?:For\w*|While|DoWhile|Switch|Labeled)Statement$/.test(node.type);
  const jumps = [...edited.nodes("BreakStatement"), ...edited.nodes("ContinueStatement")];
  return (
    edited.nodes("AwaitExpression").some((it) => isNew(it) && !closest(it, isFunction)?.async) ||
    jumps.some((it) => isNew(it) && isFunction(closest(it, isLoop) ?? it))
  );
}

function isDeclaredTwice(tree: ScriptTree, name: string): boolean {
  const bindings = bindingsNamed(tree, name);
  return bindings.some((one) => {
    const statement = one.declaration.parent;
    const isLexical = statement?.type === "VariableDeclaration" && statement.kind !== "var";
    // A function's parameters and the top of its body are one scope.
    const clashes = ({ scope, parameter }: typeof one): boolean =>
      scope === one.scope || (parameter !== undefined && scope === one.scope.parent);
    return isLexical && bindings.some((other) => other !== one && clashes(other));
  });
}

function isUndeclared(tree: ScriptTree, name: string): boolean {
  return tree
    .identifiers(name)
    .some((use) => isVariable(use) && !isInType(use) && !lookUp(tree, name, use));
}

function isInType(identifier: Identifier): boolean {
  for (let node: Node = identifier; node.parent; node = node.parent) {
    const { type } = node.parent;
    if (type === "ImportSpecifier" || type === "ExportSpecifier") return true;
    if (IS_A_CAST.test(type) || HOLDS_CODE.test(type)) continue;
    if (type.startsWith("TS")) return true;
  }
  return false;
}
