import { FORMATS } from "#formats/all";
import { type KnownLanguage, languageOf } from "#languages/all";
import { keyWordsOutsideValues } from "#sources/key-names";
import type { FileFacts } from "#tools/repository";

export const NO_FACTS: FileFacts = { sites: [], mentions: [], families: [] };

/** The facts of any file that a reader claims. `parse` may have its tree at hand. */
export function readFacts(
  file: string,
  text: string,
  parse?: () => ReturnType<KnownLanguage["parse"]>,
): FileFacts {
  try {
    const language = languageOf(file, text);
    if (language) {
      const { tree, problem } = parse?.() ?? language.parse(file, text);
      return tree ? language.read(tree) : unreadable(text, problem);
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

/** Whether livegate would have checked a file that it cannot read whole. */
export function isOfKnownFormat(file: string, head = ""): boolean {
  return (
    languageOf(file, head) !== undefined || FORMATS.some((format) => format.resembles(file, head))
  );
}

/** Its words count as mentions, so that a broken file makes no key look unused. */
function unreadable(text: string, problem: string): FileFacts {
  return { ...NO_FACTS, mentions: keyWordsOutsideValues(text), problem };
}

/** Every name in a file's facts that is, or may be, a key with a place. */
export function namesInFacts(file: string, text: string, facts: FileFacts): string[] {
  const candidates = languageOf(file, text)?.candidateKeys(facts) ?? [];
  return [...new Set([...facts.sites.map(({ key }) => key), ...candidates])];
}
