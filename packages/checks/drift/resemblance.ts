// How one key's name differs from another's. This knows nothing of the project.
import { wordsOf } from "#sources/key-words";
import { editDistance } from "#support/nearest";
import { publicPrefixOf } from "#tools/keys";
import { type WordSlip, wordSlip } from "./word-slips.js";

export type Slip = WordSlip | "case" | "separator" | "word order";

/** A word added, dropped or swapped. */
export interface WordChange {
  /** The first key's words that the other lacks. */
  own: string[];
  /** The other's words that the first lacks. */
  other: string[];
  /** The words that they share, before the change and after it. */
  before: string[];
  after: string[];
}

export type Resemblance = Slip | WordChange;

export function isSlip(resemblance: Resemblance | undefined): resemblance is Slip {
  return typeof resemblance === "string";
}

/** A letter dropped, added or swapped. One that is changed makes another word too often. */
export function isPlainTypo(key: string, twin: string, resemblance: Resemblance): boolean {
  const letters = (name: string): string => name.split("").sort().join("");
  return (
    resemblance === "typo" &&
    (Math.abs(key.length - twin.length) === 1 || letters(key) === letters(twin)) &&
    editDistance(key, twin) === 1
  );
}

export function isPublicPrefix(words: readonly string[]): boolean {
  const prefix = `${words.join("_")}_`;
  return publicPrefixOf(prefix) === prefix;
}

/** Names that differ in a number are different things, however alike. */
export function resemblanceOf(key: string, twin: string): Resemblance | undefined {
  if (key.toUpperCase() === twin.toUpperCase()) return "case";
  if (/\d/.test(key + twin) && differInANumber(numbered(key), numbered(twin))) return undefined;
  const [a, b] = [wordsOf(key), wordsOf(twin)];
  if (a.join("") === b.join("")) return "separator";
  if (key.length === twin.length && a.toSorted().join() === b.toSorted().join())
    return "word order";

  let head = 0;
  while (head < a.length && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const own = a.slice(head, a.length - tail);
  const other = b.slice(head, b.length - tail);
  const slip = slipBetween(own, other, head + tail === 0);
  if (slip || head + tail === 0) return slip;
  const change = asOneChange(own, other, head === 0);
  return change && { ...change, before: a.slice(0, head), after: a.slice(a.length - tail) };
}

/** A name, parted into its numbers and the rest. */
export interface Numbered {
  name: string;
  numbers: string;
  rest: string;
}

export function numbered(name: string): Numbered {
  const numbers = name.match(/\d+/g)?.join() ?? "";
  return { name, numbers, rest: name.toUpperCase().replace(/(?:(?<=_)V)?\d+|_/g, "") };
}

export function differInANumber(a: Numbered, b: Numbered): boolean {
  return a.numbers !== b.numbers && a.rest === b.rest;
}

function slipBetween(
  own: readonly string[],
  other: readonly string[],
  isWholeKey: boolean,
): Slip | undefined {
  const [a, b] = [own.join(""), other.join("")];
  const shortest = Math.min(a.length, b.length);
  if (own.length === 1 && other.length === 1) {
    const slip = wordSlip(a, b);
    // With no other word to agree, little speaks for two names being one.
    const isWeak =
      slip === "abbreviation" || (slip === "plural" && !a.endsWith("S") && !b.endsWith("S"));
    return isWholeKey && (isWeak || shortest < 4) ? undefined : slip;
  }
  // A typo that also moves a separator.
  const isJoined = own.length !== other.length && shortest >= 5 && a[0] === b[0];
  return isJoined && [...own, ...other].every((word) => word.length > 1) && editDistance(a, b) === 1
    ? "typo"
    : undefined;
}

/** A public prefix counts as one word, and an abbreviation beside the change as none. */
function asOneChange(
  own: string[],
  other: string[],
  isAtStart: boolean,
): Pick<WordChange, "own" | "other"> | undefined {
  const isOneWord = (words: readonly string[]): boolean =>
    words.length <= 1 || (isAtStart && isPublicPrefix(words));
  if (isOneWord(own) && isOneWord(other)) return { own, other };
  if (own.length + other.length !== 3) return undefined;
  const end = [0, -1].find(
    (at) => wordSlip(own.at(at) ?? "", other.at(at) ?? "") === "abbreviation",
  );
  return end === undefined
    ? undefined
    : { own: own.toSpliced(end, 1), other: other.toSpliced(end, 1) };
}
