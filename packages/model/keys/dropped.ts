// The keys whose last reader a change took away.
import type { KeyPlace } from "#sources/facts";
import { wordsOf } from "#sources/key-words";
import { groupBy } from "#support/collections";
import type { Registry } from "../registry.js";
import { isField, isUse, keysOf } from "./keys.js";
import { usageOf } from "./usage.js";

export interface DroppedKey {
  /** As it was in the base. */
  read: KeyPlace;
  /** The first read of the key that took its place. */
  successor?: KeyPlace;
}

/** In a merge, only those that both sides still read. */
export function droppedKeysOf(registry: Registry): ReadonlyMap<string, DroppedKey> {
  return registry.memo(findDropped);
}

/** The base's files that are gone or differ. */
function changedSince(registry: Registry, base: Registry): string[] {
  // This is asked after each keystroke, which changes no saved file.
  const onDisk = registry.saved.memo(differingFrom, base);
  return [...new Set([...onDisk, ...registry.unsavedFiles])]
    .filter((file) => base.has(file) && base.hashOf(file) !== registry.hashOf(file))
    .sort();
}

function differingFrom(registry: Registry, base: Registry): string[] {
  return base.files.filter((file) => base.hashOf(file) !== registry.hashOf(file));
}

function findDropped(registry: Registry): Map<string, DroppedKey> {
  const [base, ...others] = registry.bases;
  const dropped = new Map<string, DroppedKey>();
  if (!base) return dropped;
  const isReadable = (file: string): boolean =>
    base.hasMark(file, "script") || base.hasMark(file, "format");
  const hasSameFacts = (file: string): boolean =>
    JSON.stringify(base.facts(file)) === JSON.stringify(registry.facts(file));
  // Nothing is known of what a file reads while it does not parse.
  const changed = changedSince(registry, base).filter(
    (file) => isReadable(file) && !registry.facts(file).problem && !hasSameFacts(file),
  );
  for (const file of changed) {
    const [before, after] = [takersIn(base, file), takersIn(registry, file)];
    const lost = [...before].flatMap(([key, places]) => {
      if (places.length <= (after.get(key)?.length ?? 0) || readerOf(registry, key)) return [];
      const read = readerOf(base, key);
      return read && others.every((other) => readerOf(other, key)) ? read : [];
    });
    const gained = [...after].flatMap(([key, [first]]) =>
      lost.length > 0 && first && !before.has(key) && !readerOf(base, key) ? first : [],
    );
    for (const [index, read] of lost.entries()) {
      const successor = successorAmong(gained, lost.length, index, read.key);
      dropped.set(read.key, { read, successor: dropped.get(read.key)?.successor ?? successor });
    }
  }
  return dropped;
}

/** A file's reads, fields and constants, by key. */
function takersIn(registry: Registry, file: string): Map<string, KeyPlace[]> {
  const places = keysOf(registry).everyPlaceIn(file);
  return groupBy(
    places.filter(
      ({ role, via }) => role === "read" || (role === "declare" && via !== "interface"),
    ),
    ({ key }) => key,
  );
}

/** A field counts only if it is used, or may be. */
function readerOf(registry: Registry, key: string): KeyPlace | undefined {
  const keys = keysOf(registry);
  const { reads, declarations } = usageOf(registry, key);
  const fields = declarations.filter(isField);
  return (
    reads.find(isUse) ??
    (fields.length > 0 ? keys.everyPlaceOf(key).find(({ parsed }) => parsed) : undefined) ??
    fields.find((field) => keys.escapeOf(field))
  );
}

/** As many new keys as lost ones are taken to be renames, in their order. Else it takes a word in common. */
function successorAmong(
  gained: readonly KeyPlace[],
  lost: number,
  index: number,
  key: string,
): KeyPlace | undefined {
  if (gained.length === lost) return gained[index];
  const shared = (other: KeyPlace): number =>
    wordsOf(other.key).filter((word) => wordsOf(key).includes(word)).length;
  const [best, next] = gained.toSorted((a, b) => shared(b) - shared(a));
  return best && shared(best) * 2 > wordsOf(key).length && shared(best) > (next ? shared(next) : 0)
    ? best
    : undefined;
}
