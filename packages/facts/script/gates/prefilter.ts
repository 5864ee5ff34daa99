// Parsing dominates a cold run and most test files hold no gate, so their text is looked at first.
import { isTestPath } from "../../test-paths.js";

const SURE = /\.(?:skipIf|runIf)\s*\(|\bdefineGate\b/;
const RUNNER_IMPORT =
  /["'](?:vitest|mocha|node:test|bun:test|@jest\/globals|@playwright\/test)["']/;
/** A `skip` that is not simply a test's own: `.skip("title", ...)` and `.skip.each` are left out. */
const SKIP =
  /\b(?:skip|fixme)\b(?!\s*\(\s*["'`]|\.each|["'`]| +\w)|\b(?!it\.|test\.|describe\.)\w+\.skip\s*\(|[^.]\bskip\(|["']skip["']\s*[:\]]|[?:=]\s*x(?:it|test|describe)\b|\.if\(|\b(?:it|test|describe)[A-Z_]\w*\(.*\)\(/;
/** What may follow a gate's `if`: a `return`, a test or a suite. */
const GATED = /\breturn\b|(?<![.\w])(?:it|test|describe|suite|context|specify|\w+Test)[.(]/;
/** The `if` is the first thing in a function, so it may hold a test's whole body. */
const OPENS_BODY = /(?:=>|\))\s*\{\s*$/;
const REACH = 600;
const BRANCH_START = /\bif\s*\(/g;
const NAME = /(?<![.\w$"'`])[A-Za-z_$][\w$]*/g;

/** A cheap test on the text: whether the file must be parsed to look for gates. */
export function mayHoldGate(file: string, text: string): boolean {
  if (SURE.test(text)) return true;
  if (!isTestPath(file) && !RUNNER_IMPORT.test(text)) return false;
  if (SKIP.test(text) || /(?:&&|\|\|)\s*(?:it|test|describe)[.(]/.test(text)) return true;
  for (const { index } of text.matchAll(BRANCH_START)) {
    if (mayBeGate(text, index)) return true;
  }
  return false;
}

function mayBeGate(text: string, start: number): boolean {
  const after = text.slice(start, start + REACH);
  const isFirst = OPENS_BODY.test(text.slice(Math.max(0, start - 40), start));
  if (!isFirst && !GATED.test(after)) return false;
  const condition = /\(([^]*?)\)\s*(?:[{\n]|return|\w+[.(])/.exec(after)?.[1] ?? after;
  if (/env/i.test(condition)) return true;
  return (condition.match(NAME) ?? []).some((name) => mayComeFromOutside(text, name));
}

/** Whether a name is imported or module-level, or else starts from the environment or a flag. */
function mayComeFromOutside(text: string, name: string): boolean {
  const word = `(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`;
  const imported = `^import\\s[^"']*?${word}`;
  const declared = `^(?:export )?(?:const|let|var|(?:async )?function) (?:\\{[^}]*?)?${word}`;
  const derived = `${word}[^=\\n;()]*=\\s*[^;\\n]*?(?:[eE]nv|Key|\\b(?:has|is|can|should)[A-Z]|\\b[A-Z]+_[A-Z])`;
  return new RegExp(`${imported}|${declared}|${derived}`, "m").test(text);
}
