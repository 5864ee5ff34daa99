import { FORMATS } from "#formats/all";
import { isScript, type Parsed, parseScript } from "#languages/javascript/parse";
import { readScript } from "#languages/javascript/read";
import { keyWordsOutsideValues } from "#sources/key-names";
import type { FileFacts } from "#tools/repository";

export const NO_FACTS: FileFacts = { sites: [], mentions: [], families: [] };

/** The facts of any file. One of a format that no reader claims has none. */
export function readFacts(
  file: string,
  text: string,
  parse: () => Parsed = () => parseScript(file, text),
): FileFacts {
  try {
    if (isScript(file, text)) {
      const { tree, problem } = parse();
      return tree ? readScript(tree) : unreadable(text, problem);
    }
    const facts = FORMATS.find((format) => format.claims(file, text))?.read(file, text) ?? NO_FACTS;
    return facts.problem === undefined
      ? facts
      : { ...facts, ...unreadable(text, facts.problem), sites: facts.sites };
  } catch (error) {
    if (error instanceof RangeError) return unreadable(text, "nests too deeply to be read");
    throw error;
  }
}

/** Its words count as mentions, so that a broken file makes no false orphans. */
function unreadable(text: string, problem: string): FileFacts {
  return { ...NO_FACTS, mentions: keyWordsOutsideValues(text), problem };
}

/** Every name in a file's facts that is, or may be, a key with a place. */
export function wordsOf({ sites, script }: FileFacts): string[] {
  const named = script ? [...sites, ...script.strings, ...script.literals] : sites;
  return [...new Set(named.map(({ key }) => key))];
}
