// A slip is enough to call two names one. A word added, dropped or swapped needs what is here.
import type { Registry } from "#registry/types";
import type { Pair } from "./innocence.js";
import { areOpposites, hasOwnPrefix, isGeneric } from "./vocabulary.js";

/** Why the pair is believed to be one key, or undefined if too little speaks for it. */
export function evidenceFor(
  registry: Registry,
  { orphan, twin, resemblance }: Pair,
): string | undefined {
  if (resemblance.kind !== "words")
    return resemblance.kind === "slip" ? `a slip (${resemblance.slip})` : "a number";
  const { own, other, remainder } = resemblance;
  const isSwap = own.length > 0 && other.length > 0;
  const change = isSwap ? "a word swapped" : own.length > 0 ? "a word added" : "a word dropped";
  const areOppositeOrphans =
    orphan.reads.length === 0
      ? twin.gives.length === 0 && twin.reads.length > 0
      : twin.reads.length === 0;
  const isDistinctive = remainder.length > 1 && remainder.some((word) => !isGeneric(word));
  if (isSwap && areOpposites(own[0], other[0])) return `${change} for its opposite`;
  if (areOppositeOrphans) return `${change}, and the two are opposite orphans`;
  if (isDistinctive) return `${change}, and the rest is distinctive`;
  const shareOwnPrefix = hasOwnPrefix(registry, orphan.key) && hasOwnPrefix(registry, twin.key);
  return shareOwnPrefix ? `${change}, and both have the project's prefix` : undefined;
}
