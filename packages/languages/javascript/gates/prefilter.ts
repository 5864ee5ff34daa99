// Parsing dominates a cold run and most test files hold no gate, so their text is looked at first.
// Each expression starts with a literal, which the engine finds far faster than a class or `\b`.
import { isTestPath } from "#sources/test-paths";

const SURE = /\.(?:skipIf|runIf)\b|defineGate/;
const RUNNER_IMPORT = /(?:vitest|mocha|:test|@jest\/globals|playwright\/test)["']/;
const SKIP_WORD = /skip|fixme|\.todo\b(?!\()/g;
/** `test.skip("title", ...)` and `test.skip.each`, as statements of their own. */
const PLAIN_SKIP =
  /^\s*(?:it|test|describe|\w+Test)(?:\.\w+)*\.(?:skip|fixme)(?:\(\s*["'`]|\.each)/;
const SKIP_IN_CODE =
  /\.(?:skip|fixme|todo)\b|(?:^|[\s{,(])["']?skip["']?\s*[:(,}]|[?:]\s*["']skip["']/;
const OTHER_FORMS =
  /[?:=] x(?:it|test|describe)\b|\? ?(?:it|test|describe) ?:|\.if\(|(?:&&|\|\|)\s+(?:it|test|describe)[.(]|^[ \t]*\w+\(.*\)\((?:["'`]|$)/m;
/** A helper that is told which key to skip without. */
const HELPER_CALL =
  /(?:skip|require|need|only|maybe|If|When|Unless)\w*\([^()\n]*(?:["'][A-Z\d]+_[A-Z]|env\b)/;
const IF = /if ?\(/g;
const CONDITION = /^if ?\(([^;]*?)\)\s*(?=\{|return\b|[\w.]+\()/;
/** A `return` that gives nothing back, or the start of a test or a suite. */
const GATED =
  /\breturn(?:\s*[;}\r\n]| (?:undefined|null|true|void|done\(|console|Promise\.resolve\(\)))|(?<![.\w])(?:(?:it|test|describe|suite|context|specify|\w+Test)(?:\.\w+)*\(\s*["'`\w]|pending\(|process\.exit\()/;
const OPENS_BODY = /(?:=>|\))\s*\{\s*$/;
const NAME = /(?<![.\w$"'`])[A-Za-z_$][\w$]*/g;
const OUTER_DECLARATION =
  /^(?:import\s[^"']*|(?:export )?(?:const|let|var|(?:async )?function) (?:\{[^}]*|[\w$]+))/gm;
const INNER_DECLARATION =
  /(?:const |let |var |\n[ \t]+)(\{[^}]*|[\w$]+)(?::[^=;\n]*)?\}? ?=\s*[^;\n]*?(?:[eE]nv\b|Env[A-Z]|\b(?:has|is|can|should)[A-Z]|\b[A-Z]+_[A-Z]|\bget\w*(?:Key|Token)\b)/g;
const REACH = 600;

/** A cheap test on the text: whether the file must be parsed to look for gates. */
export function mayHoldGate(file: string, text: string): boolean {
  if (SURE.test(text)) return true;
  if (!isTestPath(file) && !importsTestRunner(text)) return false;
  return holdsSkip(text) || OTHER_FORMS.test(text) || HELPER_CALL.test(text) || holdsGatingIf(text);
}

export function importsTestRunner(text: string): boolean {
  return RUNNER_IMPORT.test(text);
}

function holdsSkip(text: string): boolean {
  for (const { index } of text.matchAll(SKIP_WORD)) {
    const before = text.slice(Math.max(0, index - 80), index);
    const line = before.slice(before.lastIndexOf("\n") + 1) + text.slice(index, index + 40);
    if (SKIP_IN_CODE.test(line) && !PLAIN_SKIP.test(line)) return true;
  }
  return false;
}

function holdsGatingIf(text: string): boolean {
  let outside: ReadonlySet<string> | undefined;
  for (const { index } of text.matchAll(IF)) {
    const after = text.slice(index, index + REACH);
    const condition = CONDITION.exec(after)?.[1];
    if (condition === undefined) continue;
    if (/env\b/.test(condition)) return true;
    const before = text.slice(Math.max(0, index - 40), index);
    // As the first thing in a function, it may hold all that a test asserts.
    const wraps = OPENS_BODY.test(before) && /\b(?:expect|assert)\b/.test(after);
    if (!wraps && !GATED.test(after)) continue;
    if (/env/i.test(condition)) return true;
    const names = (outside ??= namesFromOutside(text));
    if (condition.match(NAME)?.some((name) => names.has(name))) return true;
  }
  return false;
}

/** The names that are imported or module-level, or that start from the environment or a flag. */
function namesFromOutside(text: string): Set<string> {
  const inner = [...text.matchAll(INNER_DECLARATION)].map(([, names]) => names);
  return new Set([...(text.match(OUTER_DECLARATION) ?? []), ...inner].join(" ").match(NAME));
}
