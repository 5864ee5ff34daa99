import type { Registry } from "#registry/types";

export function optInEntriesInUse(registry: Registry): ReadonlySet<string> {
  return registry.memo(() => new Set<string>());
}

export function proposeOptIns(registry: Registry): string[] {
  return registry.memo(() => []);
}
