// What tools, platforms and libraries outside the repository do with env keys.
import { isCommonWord, wordsOf } from "#sources/key-words";
import { nameMatcher } from "#support/globs";
import { lazy } from "#support/lazy";
import { memoizeByText } from "#support/memoize";
import { TOOLS } from "./all.js";
import { packagesNamed } from "./npm/packages.js";
import type { Repository } from "./repository.js";
import { installedFor } from "./setup.js";
import type { Tool } from "./types.js";

export interface KnownKey {
  /** As a sentence names it. */
  tool: string;
  /** False if only a pattern such as `OTEL_*` has it, which takes in misspelt keys too. */
  isExact: boolean;
}

type List = keyof NonNullable<Tool["keys"]>;

function namesIn(tools: readonly Tool[], ...lists: List[]): string[] {
  return tools.flatMap(({ keys }) => lists.flatMap((list) => keys?.[list]?.match(/\S+/g) ?? []));
}

const known = lazy(() =>
  TOOLS.map((tool) => {
    const names = namesIn([tool], "reads", "sets", "announces");
    return { tool: tool.name, names: new Set(names), matches: nameMatcher(names) };
  }),
);
const announced = lazy(() => nameMatcher(namesIn(TOOLS, "announces")));
const provided = lazy(() => nameMatcher(namesIn(TOOLS, "announces", "sets")));
const publicPrefixes = lazy(() => namesIn(TOOLS, "inlines"));

/** Windows writes `Path` and `SystemRoot`, and takes any case. A name all in lower case is a slip. */
function spellingsOf(key: string): string[] {
  return /^[A-Z][a-z]/.test(key) ? [key, key.toUpperCase()] : [key];
}

/** The tool that reads or sets a key in any project. */
export const knownKey = memoizeByText((key): KnownKey | undefined => {
  const spellings = spellingsOf(key);
  const exact = known().find(({ names }) => spellings.some((name) => names.has(name)));
  const found = exact ?? known().find(({ matches }) => spellings.some(matches));
  return found && { tool: found.tool, isExact: found === exact };
});

/** The framework that reads a key by itself, as it is set up for the unit in this folder. */
export function frameworkReading(
  repository: Repository,
  folder: string,
  key: string,
): string | undefined {
  return TOOLS.find((tool) => tool.readsKey?.(repository, folder, key))?.name;
}

/** A variable that says which CI service this is. Outside that service it is not set. */
export function namesCiService(key: string): boolean {
  return announced()(key);
}

/** A fact about the machine or the run, set to a value that we cannot know. */
export function isHostFact(key: string): boolean {
  return spellingsOf(key).some(provided());
}

/** The prefix, such as `VITE_`, for which a bundler writes this key's value into the bundle. */
export function publicPrefixOf(key: string): string | undefined {
  return publicPrefixes().find((prefix) => key.startsWith(prefix));
}

export function withoutPublicPrefix(key: string): string {
  return key.slice(publicPrefixOf(key)?.length);
}

/** The dependency whose name a key starts with. Many libraries read such keys by themselves. */
export function dependencyNamedBy(
  repository: Repository,
  folder: string,
  key: string,
): string | undefined {
  const [first = ""] = wordsOf(key);
  if (isCommonWord(first)) return undefined;
  return [...installedFor(repository, folder)].find(
    (name) =>
      /[a-z\d]+/.exec(name)?.[0] === first.toLowerCase() &&
      packagesNamed(repository, name).length === 0,
  );
}
