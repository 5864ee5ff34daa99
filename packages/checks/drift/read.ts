// Does a process read a key that nothing gives it, while it is given the twin?
import { isField, keysOf } from "#model/keys/keys";
import { otherReaderOf } from "#model/keys/other-readers";
import { reachOf } from "#model/keys/reach";
import { documentOf, lookupsOf, mentionOf, usageOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { unitOf, unitsUsedBy } from "#model/units";
import { type KeyPlace, NEAR_LINES } from "#sources/facts";
import { firstOf } from "#support/collections";
import { frameworkReading, knownKey, withoutPublicPrefix } from "#tools/keys";
import { judgeGiven } from "./given.js";
import { lookalikesOf } from "./lookalikes.js";
import { isPlainTypo, isSlip, type Resemblance, type WordChange } from "./resemblance.js";
import { driftOf, excusedBy, type Verdict } from "./verdict.js";
import { isOneKey, tellsOthersApart } from "./word-changes.js";

export function judgeRead(registry: Registry, place: KeyPlace): Verdict {
  const { gives, listings, declarations } = usageOf(registry, place.key);
  if (place.local || declarations.length > 0) return undefined;
  const givers = [...gives, ...listings];
  // A name that is given to some other program is a setting, and only a slip of it is suspect.
  const suspects = lookalikesOf(registry, place.key).filter(
    (each) =>
      isSlip(each.resemblance) ||
      (givers.length === 0 && isChangedWord(registry, place, each.twin, each.resemblance)),
  );
  if (
    suspects.length === 0 ||
    givers.some((giver) => reachOf(registry, giver).mayServe(place.file))
  )
    return undefined;
  return firstOf(suspects, ({ twin: key, resemblance }) => {
    const twin = sourceFor(registry, place.file, key, resemblance);
    return (
      twin && excusedBy(excuseFor(registry, place, twin, resemblance), { kind: "neverSet", twin })
    );
  });
}

/** The place that declares, gives or lists a key for this file. Product code is named before tests. */
function sourceFor(
  registry: Registry,
  file: string,
  key: string,
  resemblance: Resemblance,
): KeyPlace | undefined {
  const { gives, listings, declarations } = usageOf(registry, key);
  const used = unitsUsedBy(registry, unitOf(registry, file));
  const sources = [...declarations, ...gives, ...listings].filter((place) => {
    if (place.local || place.deletes) return false;
    // What a test or an env object sets is for one program, and which is not followed.
    const isForOne = registry.hasMark(place.file, "test")
      ? !registry.hasMark(file, "test")
      : place.via === "env object";
    if (place.role === "set" && isForOne && resemblance !== "typo") return false;
    const isUsed = place.role === "declare" && used.has(unitOf(registry, place.file));
    return isUsed || reachOf(registry, place).serves(file);
  });
  return sources.find((place) => !registry.hasMark(place.file, "test")) ?? sources[0];
}

/** A read is a setting of its own if it can do without a value, or its file reads others of its kind. */
function isChangedWord(
  registry: Registry,
  { key }: KeyPlace,
  twin: string,
  change: WordChange,
): boolean {
  const { gives, declarations } = usageOf(registry, twin);
  const { reads } = usageOf(registry, key);
  const hasConstant = declarations.some(({ via }) => via === "constant");
  const isGiven = gives.some(({ file }) => hasConstant || !registry.hasMark(file, "test"));
  if (!isGiven && !hasConstant) return false;
  const start = [...change.before, ...change.own, ""].join("_");
  const hasSibling = ({ file }: KeyPlace): boolean =>
    keysOf(registry)
      .inFile(file)
      .some((other) => other.key !== key && other.key.startsWith(start));
  const isLonger = change.own.length > 0 && change.other.length === 0;
  if (reads.some((read) => isOptional(registry, read))) return false;
  if (
    isLonger &&
    (change.after.length === 0 || reads.some(hasSibling) || !registry.memo(listsItsKeys))
  )
    return false;
  const areBothIdle = isGiven && hasConstant && usageOf(registry, twin).reads.length === 0;
  return (
    isOneKey(registry, { ...change, key, twin, areBothIdle }) &&
    !tellsOthersApart(registry, key, change)
  );
}

/** Where few keys that code needs are written down, one more that is not shows nothing. */
function listsItsKeys(registry: Registry): boolean {
  const needed = keysOf(registry)
    .keys.filter((key) => !knownKey(key))
    .map((key) => usageOf(registry, key))
    .filter(({ reads }) => reads.some((read) => !isOptional(registry, read)));
  const unlisted = needed.filter(
    ({ gives, listings, declarations }) =>
      gives.length + listings.length + declarations.length === 0,
  );
  return unlisted.length <= Math.max(3, needed.length / 10);
}

function isOptional(registry: Registry, { file, optional }: KeyPlace): boolean {
  return optional === true || registry.hasMark(file, "test") || !registry.hasMark(file, "script");
}

function excuseFor(
  registry: Registry,
  place: KeyPlace,
  twin: KeyPlace,
  resemblance: Resemblance,
): string | undefined {
  const { key, file } = place;
  // A parsed object has only its schema's fields, whatever is set from outside.
  if (place.parsed && isField(twin) && isSlip(resemblance)) return undefined;
  const known = knownKey(key);
  if (known && (known.isExact || !isSlip(resemblance))) return `${known.tool} reads or sets it`;
  const framework = frameworkReading(registry, unitOf(registry, file), key);
  if (framework !== undefined && resemblance !== "typo")
    return `it is also a setting of ${framework}`;
  const mention = mentionOf(registry, key) ?? documentOf(registry, key);
  if (mention !== undefined) return `${mention} names it, so it may be set from outside`;
  return (
    twoSettings(registry, place, twin.key, resemblance) ??
    faultOfTwin(registry, place, twin, resemblance)
  );
}

function twoSettings(
  registry: Registry,
  { key }: KeyPlace,
  twin: string,
  resemblance: Resemblance,
): string | undefined {
  const { reads, gives, declarations } = usageOf(registry, twin);
  if (reads.length > 0 && withoutPublicPrefix(key) === withoutPublicPrefix(twin))
    return "one is a bundler's public copy of the other, and both are read";
  const own = usageOf(registry, key).reads;
  const isTypo = isPlainTypo(key, twin, resemblance);
  // A misspelt name is read on purpose only as the other's fallback.
  const isMeant = (read: KeyPlace): boolean =>
    own.some(
      ({ file, line }) =>
        file === read.file &&
        (!isTypo ||
          (isField(read)
            ? registry.facts(file).script?.fallbacks?.includes(twin)
            : Math.abs(line - read.line) <= NEAR_LINES)),
    );
  const both = [...reads, ...declarations.filter(isField), ...lookupsOf(registry, twin)].find(
    isMeant,
  );
  if (both) return `${both.file} reads both, as a fallback or as two settings`;
  const passer = gives.find(
    ({ file }) => own.some((read) => read.file === file) && !registry.hasMark(file, "test"),
  );
  return passer && !isTypo ? `${passer.file} passes one on as the other` : undefined;
}

/** A twin that no script takes is either the wrong name itself, or some other program's key. */
function faultOfTwin(
  registry: Registry,
  { key, file }: KeyPlace,
  twin: KeyPlace,
  resemblance: Resemblance,
): string | undefined {
  if (twin.role === "declare" && twin.via !== "interface") return undefined;
  if (driftOf(judgeGiven(registry, twin))?.twin.key === key) return "that name is the wrong one";
  const isScript = (name: string): boolean => registry.hasMark(name, "script");
  const { serves } = reachOf(registry, twin);
  const reads = [...usageOf(registry, twin.key).reads, ...lookupsOf(registry, twin.key)].filter(
    (read) => serves(read.file),
  );
  // Code in another language is another program.
  const isOfItsKind = (name: string): boolean =>
    isScript(name) && registry.hasMark(name, "python") === registry.hasMark(file, "python");
  if (reads.some((read) => isOfItsKind(read.file) || !isScript(file))) return undefined;
  // No one means to be a typo away from a key that is known, or known to be read.
  const isTypo = resemblance === "typo" || resemblance === "word order";
  if (isTypo && (reads.length > 0 || knownKey(twin.key))) return undefined;
  if (
    isPlainTypo(key, twin.key, resemblance) &&
    mentionOf(registry, twin.key, serves) !== undefined
  )
    return undefined;
  return `that key is not this program's: ${otherReaderOf(registry, twin)?.reason ?? "none of its scripts reads it"}`;
}
