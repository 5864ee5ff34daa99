// What an env key looks like. Outside an env access only the upper-case form is taken for one.
import { hash } from "node:crypto";

const WORD = /\b_*[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+\b/g;
const WHOLE_WORD = new RegExp(`^${WORD.source}$`);
/** Longer text is data, whatever its shape. */
const MAX_KEY_LENGTH = 128;

/** Upper case, of two or more parts: `API_URL`. */
export function isKeyWord(text: string): boolean {
  return text.length <= MAX_KEY_LENGTH && WHOLE_WORD.test(text);
}

/** Upper case, of any number of parts: `PORT` too. */
export function isKeyShaped(text: string): boolean {
  return text.length <= MAX_KEY_LENGTH && /^_*[A-Z][A-Z0-9_]+$/.test(text);
}

/** Any name that a shell accepts for a variable. */
export function isVariableName(text: string): boolean {
  return text.length <= MAX_KEY_LENGTH && /^[A-Za-z_]\w*$/.test(text);
}

export function keyWordsIn(text: string): string[] {
  return [...new Set(text.match(WORD))].filter((word) => word.length <= MAX_KEY_LENGTH);
}

/** The same, without what follows `KEY=` or `KEY:` on a line, which may be a value. */
export function keyWordsOutsideValues(text: string): string[] {
  return keyWordsIn(
    text.replace(/([A-Z0-9]["'\]]*[ \t]{0,20}[:=]|\bvalue:)(?![=:])[ \t]*["'`]?\w+/g, "$1"),
  );
}

/** Stands for a word that may be a value, so that a key can be looked for and nothing read off. */
export function digestOf(word: string): string {
  return hash("sha1", word, "base64").slice(0, 11);
}

/** A word that runs on from another, as in `--token A_B` or `KEY=A_B`, is given as its digest. */
export function wordsInCode(text: string): { words: string[]; digests: string[] } {
  const [words, others] = [new Set<string>(), new Set<string>()];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length > MAX_KEY_LENGTH) continue;
    const runsOn =
      /^\w[ =]$/.test(text.slice(index - 2, index)) &&
      !/[?:]/.test(text.charAt(index + word.length));
    (runsOn ? others : words).add(word);
  }
  const digests = [...others].filter((word) => !words.has(word)).map(digestOf);
  return { words: [...words], digests };
}
