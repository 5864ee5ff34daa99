// What it takes to call two names one key. Each condition here answers a kind of false finding
// in public repositories: most keys that differ by a word are two settings.
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import { knownKey } from "#tools/keys";
import { dependsOn, packageOf } from "#tools/npm/packages";
import { outsideUse, type Pair } from "./innocence.js";
import { lookalikesOf } from "./lookalikes.js";
import { isPublicPrefix, type Slip, type WordChange, wordsOf } from "./resemblance.js";
import { constantOf, mentionOf, type Side } from "./standing.js";
import {
  areInterchangeable,
  areOpposites,
  hasOwnPrefix,
  isGeneric,
  isOwnPrefix,
  isPlaceholder,
} from "./vocabulary.js";

/** Why the pair is believed to be one key, or undefined if too little speaks for it. */
export function evidenceFor(registry: Registry, pair: Pair, side: Side): string | undefined {
  const { resemblance } = pair;
  if (resemblance.kind === "number") return "a number";
  if (resemblance.kind === "slip") {
    return slipCounts(registry, pair, side, resemblance.slip)
      ? `a slip (${resemblance.slip})`
      : undefined;
  }
  const { own, other } = resemblance;
  const isSwap = own.length > 0 && other.length > 0;
  const change = isSwap ? "a word swapped" : own.length > 0 ? "a word added" : "a word dropped";
  if (wordsOf(`${pair.orphan.key}_${pair.twin.key}`).some(isPlaceholder)) return undefined;
  const support = (side === "literal" ? literalSupport : isSwap ? swapSupport : extraWordSupport)(
    registry,
    pair,
    resemblance,
  );
  return support === undefined ? undefined : `${change}, and ${support}`;
}

function slipCounts(registry: Registry, { orphan, twin }: Pair, side: Side, slip: Slip): boolean {
  if (side !== "literal" || constantOf(twin)) return true;
  // A bare string is as likely to be data or an enum's value, which are spelt on purpose.
  if (slip === "typo" || hasOwnPrefix(registry, orphan.key)) return true;
  const isInUse =
    registry.filesWithWord(orphan.key).filter((file) => !registry.hasMark(file, "test")).length > 1;
  return !isInUse && isDistinctive(wordsOf(orphan.key));
}

/** A bare string needs a constant for a twin, and a name that is the project's. */
function literalSupport(registry: Registry, pair: Pair, change: WordChange): string | undefined {
  const constant = constantOf(pair.twin);
  const isSwap = change.own.length > 0 && change.other.length > 0;
  // A word at the end makes another thing of it, as in `..._ERROR` or the constant's own name.
  if (!constant || change.isAtEnd || (isSwap && !change.isAtStart)) return undefined;
  const isTelling = isDistinctive(change.remainder) && change.remainder.length > 1 + Number(isSwap);
  return isTelling && isOnlyFit(registry, pair, change) ? "the rest is distinctive" : undefined;
}

function swapSupport(registry: Registry, pair: Pair, change: WordChange): string | undefined {
  const { own, other, remainder } = change;
  const hasSubject = remainder.some((word) => !isGeneric(word));
  if (areOpposites(own[0], other[0])) return hasSubject ? "the two words are opposites" : undefined;
  if (isPublicPrefix(own) && isPublicPrefix(other)) {
    return areOppositeOrphans(registry, pair) ? "both are a bundler's prefix" : undefined;
  }
  if (!hasSubject || !areOppositeOrphans(registry, pair)) return undefined;
  if (areInterchangeable(own[0], other[0])) return "the two words are near in meaning";
  // Someone who declares a constant for each means two settings.
  if (constantOf(pair.orphan) && constantOf(pair.twin)) return undefined;
  // The last word says what kind of value it is, so another one there is another setting.
  const isTelling =
    isVeryDistinctive(registry, remainder) && !change.isAtEnd && !knownKey(pair.twin.key);
  return isTelling && isOnlyFit(registry, pair, change)
    ? "the two are opposite orphans"
    : undefined;
}

function extraWordSupport(registry: Registry, pair: Pair, change: WordChange): string | undefined {
  const { remainder, isAtStart } = change;
  const extra = [...change.own, ...change.other];
  const isOurPrefix = isAtStart && (isPublicPrefix(extra) || isOwnPrefix(registry, extra[0] ?? ""));
  if (!areOppositeOrphans(registry, pair))
    return workingTwinSupport(registry, pair, change, isOurPrefix);
  const isItsFile =
    change.isAtEnd && /^(?:FILE|PATH)$/.test(extra.join()) && isDistinctive(remainder);
  // Mentions of a key of one word are not indexed, so it takes our prefix to believe it unused.
  const isSure = isOurPrefix
    ? remainder.length > 1 || !remainder.every(isGeneric) || isPublicPrefix(extra)
    : isItsFile || (remainder.length > 1 && isOnlyFit(registry, pair, change));
  return isSure ? "the two are opposite orphans" : undefined;
}

/** Beside a twin that works, an orphan is most often a setting of its own, so little counts. */
function workingTwinSupport(
  registry: Registry,
  pair: Pair,
  change: WordChange,
  isOurPrefix: boolean,
): string | undefined {
  const { orphan, twin } = pair;
  const { remainder } = change;
  const isInUse =
    twin.reads.some(({ file }) => registry.hasMark(file, "script")) || twin.declarations.length > 0;
  const hasSlipToo = wordsOf(orphan.key).length !== remainder.length + change.own.length;
  const isItsOwn =
    orphan.reads.length > 0
      ? isOptionalSetting(registry, pair, change)
      : isLeftOver(registry, pair, change, isOurPrefix);
  if (!isInUse || hasSlipToo || isItsOwn || !isOnlyFit(registry, pair, change)) return undefined;
  if (isDistinctive(remainder)) return "the rest is distinctive";
  const shareOwnPrefix =
    remainder.length > 1 && hasOwnPrefix(registry, orphan.key) && hasOwnPrefix(registry, twin.key);
  return shareOwnPrefix ? "both have the project's prefix" : undefined;
}

/** A key that is read under the name that was meant, and that nobody needs to set. */
function isOptionalSetting(
  registry: Registry,
  { orphan, twin }: Pair,
  change: WordChange,
): boolean {
  const isOptional = orphan.reads.some(
    ({ file, optional }) =>
      optional === true || registry.hasMark(file, "test") || !registry.hasMark(file, "script"),
  );
  // One file can be mistaken. Several that agree, or a qualifier at the end, mean the name.
  const readers = new Set(orphan.reads.map(({ file }) => file));
  if (isOptional || readers.size > 1 || (change.isAtEnd && change.own.length > 0)) return true;
  if (twin.gives.length === 0 && !constantOf(twin)) return true;
  // So does a file that reads other keys with the same added word.
  const start = [...change.before, ...change.own, ""].join("_");
  const isSibling = ({ key }: KeyPlace): boolean => key !== orphan.key && key.startsWith(start);
  return (
    change.own.length > 0 &&
    [...readers].some((file) => keysOf(registry).inFile(file).some(isSibling))
  );
}

/** A key that is no longer read, or that a library reads. */
function isLeftOver(
  registry: Registry,
  { orphan, twin }: Pair,
  change: WordChange,
  isOurPrefix: boolean,
): boolean {
  const isNarrower =
    change.own.length > 0 && !isOurPrefix && !isVeryDistinctive(registry, change.remainder);
  const isForTheReader = [...orphan.gives, ...orphan.listings].some((given) =>
    [...twin.reads, ...twin.declarations].some(({ file }) =>
      mayConfigure(registry, given.file, file),
    ),
  );
  return isNarrower || !isForTheReader || knownKey(twin.key) !== undefined;
}

/** One application's env file says nothing of another application's keys. */
function mayConfigure(registry: Registry, giver: string, reader: string): boolean {
  const [own, theirs] = [packageOf(registry, giver), packageOf(registry, reader)];
  if (registry.hasMark(giver, "script") || !own?.folder || !theirs?.folder) return true;
  return own === theirs || dependsOn(own, theirs);
}

/** One is given and nothing uses it, and the other is read by the project's code and never given. */
function areOppositeOrphans(registry: Registry, { orphan, twin }: Pair): boolean {
  const [given, read] = orphan.reads.length === 0 ? [orphan, twin] : [twin, orphan];
  const isWanted = read.reads.length + read.declarations.length > 0 && read.gives.length === 0;
  if (!isWanted || given.reads.length > 0) return false;
  if (given === twin)
    return outsideUse(registry, twin) === undefined && mentionOf(registry, twin.key) === undefined;
  // A platform sets many well-known keys, so only code's own use of one shows that it is wanted.
  return !knownKey(read.key) || read.reads.some(({ file }) => registry.hasMark(file, "script"));
}

/** No third key has the same words around another one, as it would in a family of settings. */
function isOnlyFit(
  registry: Registry,
  { orphan, twin }: Pair,
  { before, after }: WordChange,
): boolean {
  return !lookalikesOf(registry, [...before, "?", ...after].join("_")).some((key) => {
    const words = wordsOf(key);
    const fits =
      words.length <= before.length + after.length + 1 &&
      before.every((word, index) => words[index] === word) &&
      after.every((word, index) => words.at(index - after.length) === word);
    return fits && key !== orphan.key && key !== twin.key;
  });
}

function isDistinctive(words: readonly string[]): boolean {
  return words.length > 1 && words.some((word) => !isGeneric(word));
}

/** More than a maker's name and common words, as `GOOGLE_CLIENT_ID` is. */
function isVeryDistinctive(registry: Registry, words: readonly string[]): boolean {
  const [first = "", ...rest] = words;
  return rest.length > 0 && (isOwnPrefix(registry, first) || !rest.every(isGeneric));
}
