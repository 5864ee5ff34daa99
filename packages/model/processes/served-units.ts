// For a service whose command cannot be followed, the keys that it is given show whose code it runs.
import { append } from "#support/collections";
import { knownKey } from "#tools/keys";
import { keysOf } from "../keys/keys.js";
import { isProduct } from "../product-code.js";
import type { Registry } from "../registry.js";
import { type Container, givenTo } from "../services/containers.js";
import { unitOf } from "../units.js";

/** Fewer keys in common may be a database's address and its password. */
const FEWEST_KEYS = 3;

/** The units that read a fair part of what a service is given, the one that reads most first. */
export function unitsServedBy(registry: Registry, container: Container): ReadonlySet<string> {
  return registry.memo(findServed, container);
}

function findServed(registry: Registry, container: Container): Set<string> {
  const given = new Set(
    givenTo(registry, container)
      .places.map(({ key }) => key)
      .filter((key) => !knownKey(key)),
  );
  const byUnit = new Map<string, string[]>();
  for (const key of given) {
    const reads = keysOf(registry)
      .takersOf(key)
      .filter((place) => isProduct(registry, place.file));
    for (const unit of new Set(reads.map(({ file }) => unitOf(registry, file))))
      append(byUnit, unit, key);
  }
  return new Set(
    [...byUnit]
      .filter(([, keys]) => keys.length >= Math.max(FEWEST_KEYS, given.size / 4))
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([unit]) => unit),
  );
}
