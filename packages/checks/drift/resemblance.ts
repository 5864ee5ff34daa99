// How one key's name differs from another's. This knows nothing of the project.
import { memoizeByText } from "#support/memoize";
import { publicPrefixOf } from "#tools/keys";
import { editDistance, type WordSlip, wordSlip } from "./word-slips.js";

export type Slip = WordSlip | "case" | "separator" | "word order";

/** A word added, dropped or swapped. */
export interface WordChange {
  kind: "words";
  /** The first key's words that the other lacks. */
  own: string[];
  /** The other's words that the first lacks. */
  other: string[];
  /** The words that they share: those before the change, those after it, and both together. */
  before: string[];
  after: string[];
  remainder: string[];
  isAtStart: boolean;
  isAtEnd: boolean;
}

export type Resemblance = { kind: "slip"; slip: Slip } | WordChange | { kind: "number" };

export function withoutPublicPrefix(key: string): string {
  return key.slice(publicPrefixOf(key)?.length);
}

export function isPublicPrefix(words: readonly string[]): boolean {
  return withoutPublicPrefix(`${words.join("_")}_`) === "";
}

export const wordsOf = memoizeByText(
  (key): readonly string[] => key.toUpperCase().match(/[^_]+/g) ?? [],
);

export function resemblanceOf(
  key: string,
  twin: string,
  onlySlips = false,
): Resemblance | undefined {
  const a = wordsOf(key);
  const b = wordsOf(twin);
  if (key.length === twin.length && key.toUpperCase() === twin.toUpperCase())
    return { kind: "slip", slip: "case" };
  if (differInANumber(key, twin)) return { kind: "number" };
  if (letterCount(a) === letterCount(b)) {
    if (a.join("") === b.join("")) return { kind: "slip", slip: "separator" };
    if (a.toSorted().join() === b.toSorted().join()) return { kind: "slip", slip: "word order" };
  }

  let head = 0;
  while (head < a.length && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const own = a.slice(head, a.length - tail);
  const other = b.slice(head, b.length - tail);
  const slip = slipBetween(own, other, head + tail === 0);
  if (slip) return { kind: "slip", slip };
  if (head + tail === 0 || onlySlips) return undefined;
  const before = a.slice(0, head);
  const after = a.slice(a.length - tail);
  const change = asOneChange(own, other, head === 0);
  return (
    change && {
      kind: "words",
      ...change,
      before,
      after,
      remainder: before.concat(after),
      isAtStart: head === 0,
      isAtEnd: tail === 0,
    }
  );
}

function letterCount(words: readonly string[]): number {
  return words.reduce((count, word) => count + word.length, 0);
}

function differInANumber(key: string, twin: string): boolean {
  if (!/\d/.test(key + twin)) return false;
  const numbers = (name: string): string => name.match(/\d+/g)?.join() ?? "";
  const rest = (name: string): string => name.toUpperCase().replace(/(?:(?<=_)V)?\d+|_/g, "");
  return numbers(key) !== numbers(twin) && rest(key) === rest(twin);
}

function slipBetween(
  own: readonly string[],
  other: readonly string[],
  isWholeKey: boolean,
): Slip | undefined {
  const a = own.join("");
  const b = other.join("");
  if (a === "" || b === "") return undefined;
  if (own.length === 1 && other.length === 1) {
    const slip = wordSlip(a, b);
    // With no other word to agree, little speaks for two names being one.
    const isWeak =
      slip === "abbreviation" || (slip === "plural" && !a.endsWith("S") && !b.endsWith("S"));
    return isWholeKey && (isWeak || Math.min(a.length, b.length) < 4) ? undefined : slip;
  }
  // A typo that also moves a separator.
  const isJoined =
    own.length !== other.length && Math.min(a.length, b.length) >= 5 && a[0] === b[0];
  return isJoined && [...own, ...other].every((word) => word.length > 1) && editDistance(a, b) === 1
    ? "typo"
    : undefined;
}

/** A word added, dropped or swapped. A public prefix counts as one word, and a slip beside it as none. */
function asOneChange(
  own: string[],
  other: string[],
  isAtStart: boolean,
): { own: string[]; other: string[] } | undefined {
  const isOneWord = (words: readonly string[]): boolean =>
    words.length <= 1 || (isAtStart && isPublicPrefix(words));
  if (isOneWord(own) && isOneWord(other)) return { own, other };
  if (own.length + other.length !== 3) return undefined;
  for (const end of [0, -1]) {
    if (wordSlip(own.at(end) ?? "", other.at(end) ?? "") !== "abbreviation") continue;
    return { own: own.toSpliced(end, 1), other: other.toSpliced(end, 1) };
  }
  return undefined;
}

/** Smaller is closer. */
export function distanceOf(resemblance: Resemblance, key: string, twin: string): number {
  const rank =
    resemblance.kind === "words"
      ? 1 + Math.min(resemblance.own.length, resemblance.other.length)
      : 0;
  return rank * 1000 + editDistance(key.toUpperCase(), twin.toUpperCase());
}
