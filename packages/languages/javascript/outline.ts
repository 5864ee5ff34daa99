// A look at a script's text that is far cheaper than parsing it.
import { keyWordsIn, wordsInCode } from "#sources/key-names";
import { isTestPath } from "#sources/test-paths";
import type { Mark, Outline } from "../types.js";
import { mayTouchEnvironment } from "./env-prefilter.js";
import { mayHoldGate } from "./gates/prefilter.js";

const TEST_RUNNER = /["'](?:vitest|node:test|bun:test|@playwright\/test|@jest\/globals|mocha)["']/;
const DECLARES_TEST = /^[ \t]*(?:await |void )?(?:it|test|describe|suite)[.(]/m;
const GUARDS = /guards(?<=\bguards)\s*(?:[(<,}]|as\s)/;

// Each of these starts with a literal and looks back from there, which is several times as fast.
const IMPORTED =
  /from\s*["'](?<=\b(?:import|export)\s+(?!type\s)(?:(?:\*\s*as\s+)?([\w$]+)\s*,?\s*)?(?:\{([^{}]*)\}\s*)?from\s*.)([^"']+)/g;
const REQUIRED =
  /(?:require|import)\(["'](?<=(?:\{([^{}]{0,2000})\}\s*=\s*(?:await )?)?(?:require|import)..)([^"']+)/g;
const KEY_ARGUMENT =
  /\(\s*(?:[\w.]+,\s*|\[|\{\s*\w+:\s*)?(?:["'`][A-Z][A-Z\d_]+["'`$]|[A-Z]\w*(?:\.\w+)*\s*[,)]|this\.[#\w]+[,)])/g;
const OWN_METHOD_WITH_KEY = /\((?:key|name)[,)](?<=\b(?:this|super)\.([\w$]+)\(\w+.)/g;
const LOOKUP =
  /(?:nv(?:ironment)?|onfig|ettings)(?:\(\))?[!?]?\s*(?:\.get\(["']|\.|\.?\[["'`])(_*[A-Z][A-Z\d_]+)/g;
const TAKEN_APART = /\} = \w*(?:[eE]nv|[cC]onfig|[sS]ettings)\b(?<=\{([^{}]{1,2000})\} = \w+)/g;
const QUOTED_KEY = /[=:]\s*["'`]_*[A-Z][A-Z\d_]+["'`]/g;

const LONG_LINE = 500;

const TYPE_IMPORT = /\btype\s+[\w$]+/g;
const ANNOTATION = /:[^:=;,{}]*$/;

export function outlineScript(file: string, text: string): Outline | undefined {
  if (isMinified(file, text)) return undefined;
  const marks: Mark[] = TEST_RUNNER.test(text) ? ["test", "script"] : ["script"];
  if ((marks.includes("test") || isTestPath(file)) && DECLARES_TEST.test(text)) marks.push("suite");
  if (mayTouchEnvironment(text)) marks.push("env");
  if (mayHoldGate(file, text)) marks.push("gate");
  if (GUARDS.test(text) || text.includes("livegate/test")) marks.push("guards");
  // A file that touches the environment is parsed, and its facts tell keys from values.
  if (marks.includes("env")) return { marks, words: [], digests: [], names: "", holders: [] };
  return { marks, ...wordsInCode(text), names: namesIn(text), holders: holdersIn(text) };
}

/** Nobody edits a bundle, and it is slow to parse, so its words only count as mentions. */
function isMinified(file: string, text: string): boolean {
  if (/\.min\.[cm]?js$|(?:^|\/)\.yarn\/|(?:^|\/)\.pnp\./.test(file)) return true;
  if (!/\.[cm]?js$/.test(file) || text.length < 100_000) return false;
  const lines = text.split("\n");
  if (text.length / lines.length <= LONG_LINE) return false;
  // Someone's own script may hold an image, a table or a whole library on one line.
  const written = lines.filter((line) => line.length <= LONG_LINE).join("\n");
  const calls = (part: string): number => part.match(/\)[;{,}]/g)?.length ?? 0;
  return calls(text) - calls(written) > 500 && !mayTouchEnvironment(written);
}

function namesIn(text: string): string {
  const names = new Set<string>();
  const addImport = (specifier = "", list?: string, whole?: string): void => {
    for (const name of list?.replace(TYPE_IMPORT, "").match(/[\w$]+/g) ?? []) names.add(name);
    if (whole !== undefined || list === undefined) names.add(moduleHint(specifier));
  };
  for (const match of text.matchAll(IMPORTED)) addImport(match[3], match[2], match[1]);
  for (const match of text.matchAll(REQUIRED)) addImport(match[2], match[1]);
  for (const { index } of text.matchAll(KEY_ARGUMENT)) {
    // Type arguments stand between a name and its parenthesis.
    names.add(nameBefore(text, text[index - 1] === ">" ? text.lastIndexOf("<", index) : index));
  }
  for (const [, name = ""] of text.matchAll(OWN_METHOD_WITH_KEY)) names.add(name);
  for (const [, key = ""] of text.matchAll(LOOKUP)) names.add(`.${key}`);
  for (const [, list = ""] of text.matchAll(TAKEN_APART))
    for (const key of keyWordsIn(list)) names.add(`.${key}`);
  names.delete("");
  return ` ${[...names].join(" ")} `;
}

/** Stands for a default import, which has no name of its own: the module's file name. */
export function moduleHint(pathOrSpecifier: string): string {
  const bare = pathOrSpecifier
    .replace(/\.(?:[cm]?[jt]sx?|py)$/, "")
    .replace(/\/(?:index|__init__)$/, "");
  return bare.slice(bare.lastIndexOf("/") + 1);
}

function holdersIn(text: string): string[] {
  const holders = new Set<string>();
  for (const { index } of text.matchAll(QUOTED_KEY)) {
    const before = text.slice(Math.max(0, index - 120), index);
    const declared = before
      .slice(before.lastIndexOf("\n") + 1)
      .replace(text[index] === "=" ? ANNOTATION : /["']$/, "")
      .trimEnd();
    holders.add(nameBefore(declared, declared.length));
  }
  holders.delete("");
  return [...holders];
}

function nameBefore(text: string, end: number): string {
  let start = end;
  while (start > 0 && end - start < 100 && /[\w$]/.test(text.charAt(start - 1))) start--;
  return text.slice(start, end);
}
