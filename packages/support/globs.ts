import type ignoreModule from "ignore";
import type picomatchModule from "picomatch";
import { lazyModule } from "./lazy.js";
import { memoizeByText } from "./memoize.js";

const ignore = lazyModule<typeof ignoreModule>("ignore");
const picomatch = lazyModule<typeof picomatchModule>("picomatch");
const compile = memoizeByText((pattern) => picomatch()(pattern, { dot: true }));
const compileCaseless = memoizeByText((pattern) =>
  picomatch()(pattern, { dot: true, nocase: true }),
);

/**
 * Matches root-relative paths. A pattern that names a folder matches all that is in it, and one
 * that starts with `!` takes its matches out.
 */
export function pathMatcher(patterns: readonly string[]): (file: string) => boolean {
  const excepted = patterns.filter(isNegation);
  const wanted = patterns.filter((pattern) => !excepted.includes(pattern));
  const isWanted = anyPath(wanted.length === 0 && excepted.length > 0 ? ["**"] : wanted);
  const isExcepted = anyPath(excepted.map((pattern) => pattern.slice(1)));
  return (file) => isWanted(file) && !isExcepted(file);
}

export function isNegation(pattern: string): boolean {
  return /^!(?!\()/.test(pattern);
}

function anyPath(patterns: readonly string[]): (file: string) => boolean {
  if (patterns.length === 0) return () => false;
  if (patterns.includes("**")) return () => true;
  const bare = patterns.map((pattern) => pattern.replace(/^\.\//, "").replace(/\/$/, ""));
  const matches = picomatch()(
    bare.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { dot: true },
  );
  // `app/[id]` is more likely a folder's name than a character class.
  return (file) => matches(file) || bare.some((name) => `${file}/`.startsWith(`${name}/`));
}

/** The rules of a `.gitignore` or its kin. */
export function ignoreRules(text: string): ReturnType<typeof ignoreModule> {
  return ignore()({ ignorecase: false, allowRelativePaths: true }).add(text);
}

/** Matches names such as env keys, where `*` stands for any text. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  if (patterns.length === 0) return () => false;
  const sources = patterns.map((pattern) => pattern.split(/\*+/).map(escapeRegExp).join(".*"));
  const expression = new RegExp(`^(?:${sources.join("|")})$`);
  return (name) => expression.test(name);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

/** Matches as the glob libraries of test runners do, with no meaning added to a folder's name. */
export function globMatcher(pattern: string, isCaseless = false): (path: string) => boolean {
  if (pattern === "") return () => false;
  const matches = (isCaseless ? compileCaseless : compile)(pattern);
  // It takes a second argument, which `filter` must not get to give.
  return (path) => matches(path);
}

export function isGlob(text: string): boolean {
  return /[*?[{]|[+@!]\(/.test(text);
}

/** A repeated group, or many repeats, could take for ever to match. */
const MAY_HANG = /\)[*+{]|(?:[*+}].*){7}/;

/** A project's own regular expression. Undefined if it is none, or one that is not safe to try. */
export function regExpOf(source: string, flags = ""): RegExp | undefined {
  try {
    return MAY_HANG.test(source) ? undefined : new RegExp(source, flags.replace(/[gy]/g, ""));
  } catch {
    return undefined;
  }
}
