import type { Unchecked } from "#sources/facts";
import { compareText } from "#support/collections";
import { isNegation, pathMatcher } from "#support/globs";
import { listOf } from "#support/wording";
import { linesOf } from "#tools/texts";
import { keysOf } from "./keys/keys.js";
import type { Registry } from "./registry.js";

/** The files that could hide a finding and could not be read. */
export function uncheckedFiles(registry: Registry): Unchecked[] {
  return registry.memo(findUnchecked);
}

function findUnchecked(registry: Registry): Unchecked[] {
  const { file: config } = registry.config;
  const suspects = new Set([
    ...(config === undefined ? [] : [config]),
    ...(["env", "format", "gate", "guards"] as const).flatMap((mark) => registry.filesMarked(mark)),
    ...keysOf(registry).constants.flatMap(({ key }) => registry.filesWithWord(key)),
  ]);
  const broken = [...suspects].flatMap((file) => {
    const reason = problemOf(registry, file);
    return reason === undefined ? [] : [{ file, reason }];
  });
  return [...registry.unreadable, ...broken];
}

export function byFile(a: Unchecked, b: Unchecked): number {
  return compareText(a.file, b.file);
}

/** Why a file could not be read. A script matters only with an env access or a known key in it. */
export function problemOf(registry: Registry, file: string): string | undefined {
  if (file === registry.config.file) return unmatchedIncludes(registry);
  const matters =
    registry.hasMark(file, "env") ||
    registry.hasMark(file, "format") ||
    registry.words(file).some((word) => keysOf(registry).has(word)) ||
    (registry.hasMark(file, "guards") && registry.text(file)?.includes("livegate") === true);
  const problem = matters ? registry.facts(file).problem : undefined;
  return problem && problem + unseenCause(registry, file, problem);
}

/** Text pasted from a web page brings spaces that look like any other. */
function unseenCause(registry: Registry, file: string, problem: string): string {
  const line = Number(/\bline (\d+)/.exec(problem)?.[1] ?? 0);
  const text = line > 0 ? linesOf(registry, file).textOf(line) : "";
  return /[^\S\t ]/.test(text) ? "; that line has a no-break space or the like" : "";
}

/** A slip in a pattern leaves the files that were meant unread. */
function unmatchedIncludes({ config, files }: Registry): string | undefined {
  const unmatched = config.include.filter(
    (pattern) => !isNegation(pattern) && !files.some(pathMatcher([pattern])),
  );
  if (unmatched.length === 0) return undefined;
  const names = listOf(unmatched.map((pattern) => `"${pattern}"`));
  return `under include, ${names} matches no file that livegate may read; mend or remove it`;
}
