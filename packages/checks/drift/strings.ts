// Strings and property names that touch no environment, and look like a key all the same.
import { type Constant, keysOf } from "#model/keys/keys";
import { reachOf } from "#model/keys/reach";
import { namesOutcome, stringsMatching } from "#model/keys/strings";
import { documentOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { unitOf, unitsUsedBy } from "#model/units";
import type { KeyPlace } from "#sources/facts";
import { wordsOf } from "#sources/key-words";
import { append, firstOf } from "#support/collections";
import type { Offsets } from "#support/offsets";
import { knownKey } from "#tools/keys";
import { lookalikesOf } from "./lookalikes.js";
import { isSlip } from "./resemblance.js";

export interface SuspectString extends Offsets {
  key: string;
  twin: KeyPlace;
}

/** Slips of a constant's key, and typos of a key that a tool is known to read. */
export function misspeltStringsIn(registry: Registry, file: string): SuspectString[] {
  const keys = keysOf(registry);
  if (!registry.words(file).some((word) => registry.memo(declaredTwinsOf, word).length > 0))
    return [];
  const used = unitsUsedBy(registry, unitOf(registry, file));
  return keys.literalsIn(file).flatMap(({ key, kind, start, end }) => {
    const twin = registry
      .memo(declaredTwinsOf, key)
      .find(
        (place) => used.has(unitOf(registry, place.file)) || reachOf(registry, place).serves(file),
      );
    return twin && kind !== "type" && !namesOutcome(registry, file, { start, end })
      ? { key, start, end, twin }
      : [];
  });
}

function declaredTwinsOf(registry: Registry, word: string): readonly KeyPlace[] {
  const keys = keysOf(registry);
  if (keys.has(word) || knownKey(word)?.isExact) return [];
  const twins = lookalikesOf(registry, word).flatMap(({ twin, resemblance }) => {
    // A letter more or less makes another word of a single one.
    if (resemblance === "typo" && knownKey(twin)?.isExact && wordsOf(twin).length > 1)
      return keys.placesOf(twin);
    return isSlip(resemblance) ? keys.constantsOf(twin) : [];
  });
  return twins.length > 0 && documentOf(registry, word) === undefined ? twins : [];
}

/** The blunt rule of `"match": "token-run"`: a string that shares two consecutive words with a constant. */
export function tokenRunsIn(registry: Registry, file: string): SuspectString[] {
  if (registry.config.keys.match !== "token-run") return [];
  const byPair = registry.memo(constantsByPair);
  const constantFor = (text: string): Constant | undefined =>
    firstOf(pairsOf(text), (pair) => byPair.get(pair)?.find((each) => each.file !== file));
  return stringsMatching(registry, file, (text) => constantFor(text) !== undefined).flatMap(
    ({ text, isValue, start, end }) => {
      const twin = keysOf(registry).constantsOf(text).length === 0 && constantFor(text);
      return twin
        ? { key: /^\w+$/.test(text) && !isValue ? text : "This string", start, end, twin }
        : [];
    },
  );
}

function constantsByPair(registry: Registry): Map<string, Constant[]> {
  const byPair = new Map<string, Constant[]>();
  for (const constant of keysOf(registry).constants) {
    for (const pair of pairsOf(constant.key)) append(byPair, pair, constant);
  }
  return byPair;
}

function pairsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(1).map((word, index) => `${words[index] ?? ""}_${word}`);
}
