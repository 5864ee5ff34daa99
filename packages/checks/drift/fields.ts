// Drift inside a schema: a field that a rename left behind, or one that is filled from a wrong key.
import { isField, isUse, keysOf, takesFromEnvironment } from "#model/keys/keys";
import { otherReaderOf } from "#model/keys/other-readers";
import { reachOf } from "#model/keys/reach";
import { documentOf, usageOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import { wordsOf } from "#sources/key-words";
import { firstOf } from "#support/collections";
import { knownKey, withoutPublicPrefix } from "#tools/keys";
import { lookalikesOf } from "./lookalikes.js";
import { isSlip, resemblanceOf } from "./resemblance.js";
import { excusedBy, type Verdict } from "./verdict.js";
import { isOneKey } from "./word-changes.js";

/** The field is neither given nor used, while the twin is both and has no field. */
export function judgeField(registry: Registry, field: KeyPlace): Verdict {
  const { key, file } = field;
  const { reads, gives, listings } = usageOf(registry, key);
  if (reads.some(isUse) || gives.length + listings.length > 0 || !takesFromEnvironment(field))
    return undefined;
  return firstOf(lookalikesOf(registry, key), ({ twin: name, resemblance }) => {
    const usage = usageOf(registry, name);
    if (usage.declarations.some(isField)) return undefined;
    // A use of the parsed object proves that the schema should have it. A plain read does not.
    const parsed = usage.reads.find((read) => read.parsed);
    const twin =
      parsed ??
      (isSlip(resemblance)
        ? usage.reads.find((read) => registry.hasMark(read.file, "script"))
        : undefined);
    if (!twin || !isGivenTo(registry, name, file) || !isGivenTo(registry, name, twin.file))
      return undefined;
    if (
      !isSlip(resemblance) &&
      !isOneKey(registry, { ...resemblance, key, twin: name, areBothIdle: true })
    )
      return undefined;
    // These two parse the field's users, so they come last.
    const keys = keysOf(registry);
    if (keys.everyPlaceOf(key).some((use) => use.parsed) || (!parsed && keys.escapeOf(field)))
      return undefined;
    return excusedBy(parsed ? undefined : otherReaderOf(registry, field)?.reason, {
      kind: "staleField",
      twin,
    });
  });
}

/** A runtime map's `FIELD: process.env.KEY`, where the two names differ. */
export function judgeFeed(
  registry: Registry,
  { key, file, feeds = key, isDerived }: KeyPlace,
): Verdict {
  const twin = usageOf(registry, feeds).declarations.find(isField);
  // A field that its own key fills too has this one as a fallback.
  const feeders = keysOf(registry)
    .inFile(file)
    .filter((read) => read.feeds === feeds);
  if (!twin || feeders.length > 1 || withoutPublicPrefix(key) === withoutPublicPrefix(feeds))
    return undefined;
  const drift = { kind: "misfedField", twin } as const;
  const isMeantToBeSet = isGivenTo(registry, feeds, file);
  if (usageOf(registry, key).declarations.some(isField)) {
    // A copy holds the same kind of value, which the last word names.
    const [from, to] = [wordsOf(key), wordsOf(feeds)];
    const isMixedUp = from[0] === to[0] && from.at(-1) !== to.at(-1);
    const isCopy = isDerived ?? (knownKey(key)?.isExact === true || !(isMeantToBeSet || isMixedUp));
    return excusedBy(
      isCopy ? "the field may be copied or derived from it on purpose" : undefined,
      drift,
    );
  }
  const resemblance = resemblanceOf(key, feeds);
  if (!isSlip(resemblance)) return undefined;
  const isInUse =
    isGivenTo(registry, key, file) ||
    knownKey(key)?.isExact === true ||
    documentOf(registry, key) !== undefined;
  return excusedBy(
    isInUse && !isMeantToBeSet ? "it is the name that the project sets and documents" : undefined,
    drift,
  );
}

function isGivenTo(registry: Registry, key: string, file: string): boolean {
  const { gives, listings } = usageOf(registry, key);
  return [...gives, ...listings].some(
    (place) => !registry.hasMark(place.file, "test") && reachOf(registry, place).serves(file),
  );
}
