import { settingName } from "#config/tree";
import type { Config, Exception, ParityGroup } from "#config/types";
import type { Registry } from "#model/registry";
import { nameMatcher } from "#support/globs";

export type DifferenceKind = "keys" | "services";

/** Entries that answer one question, so that a name may stand among them only once. */
type Rivals = readonly Exception[];

export function differenceEntries(group: ParityGroup, kind: DifferenceKind): Rivals {
  const tables = group[kind];
  if (!tables) return [];
  const internal = kind === "keys" ? group.keys.internal : [];
  return [...tables.byDesign, ...tables.knownGaps, ...internal];
}

/** Every exception in the configuration. A new table joins here and in `stale.ts`. */
export function allRivals(config: Config): Rivals[] {
  return [
    config.keys.external,
    config.gates.optIn,
    config.tests.manual,
    config.skips.allow,
    ...config.parity.flatMap((group) => [
      differenceEntries(group, "keys"),
      differenceEntries(group, "services"),
    ]),
  ];
}

/** The env key that an entry is about, if its table holds keys. */
export function keyOf({ name, table }: Exception): string | undefined {
  const [section, , kind] = table;
  return section === "skips" || section === "tests" || kind === "services" ? undefined : name;
}

/** The entries that are about env keys. */
export function keyExceptions(config: Config): Exception[] {
  return allRivals(config)
    .flat()
    .filter((entry) => keyOf(entry) !== undefined);
}

export function tableOf(entry: Exception): string {
  return settingName(entry.table);
}

/** Finds the entry for a key's or a service's names. One that spells it out wins over a pattern. */
export function entryFinder(
  entries: readonly Exception[],
): (names: readonly string[]) => Exception | undefined {
  const exact = new Map(entries.map((entry) => [entry.name, entry]));
  const patterns = entries
    .filter(({ name }) => name.includes("*"))
    .map((entry) => ({ entry, matches: nameMatcher([entry.name]) }));
  return (names) =>
    names.map((name) => exact.get(name)).find(Boolean) ??
    patterns.find(({ matches }) => names.some(matches))?.entry;
}

export function externalEntryFor(registry: Registry, key: string): Exception | undefined {
  return registry.memo(externalFinder)([key]);
}

function externalFinder({ config }: Registry): ReturnType<typeof entryFinder> {
  return entryFinder(config.keys.external);
}
