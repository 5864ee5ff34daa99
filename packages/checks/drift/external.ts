import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { nameMatcher } from "#support/globs";
import { isUndeclared } from "../keys/undeclared.js";
import { isUnread } from "../keys/unread.js";
import { shortfallsOf } from "../supply/unsupplied.js";
import { driftsIn } from "./drifted.js";

/**
 * The names of the `keys.external` entries that excuse something. The strict rules count even if
 * they are off here, since an ESLint configuration that we cannot see may turn them on.
 */
export function externalEntriesInUse(registry: Registry): ReadonlySet<string> {
  return registry.memo(findEntriesInUse);
}

function findEntriesInUse(registry: Registry): Set<string> {
  const inUse = registry.config.keys.external.filter(({ name }) => {
    const matches = nameMatcher([name]);
    const isOrphan = (key: string): boolean =>
      matches(key) && (isUnread(registry, key) || isUndeclared(registry, key));
    return (
      keysOf(registry).keys.some(isOrphan) ||
      registry.memo(driftedKeys).some(matches) ||
      shortfallsOf(registry).some(({ read }) => matches(read.key))
    );
  });
  return new Set(inUse.map(({ name }) => name));
}

function driftedKeys(registry: Registry): string[] {
  return registry.files.flatMap((file) => driftsIn(registry, file).map(({ key }) => key));
}
