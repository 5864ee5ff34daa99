import { settingName } from "#config/tree";
import type { Config, Exception, ParityGroup } from "#config/types";

export type DifferenceKind = "keys" | "services";

/** Entries that answer one question, so that a name may stand among them only once. */
export type Rivals = readonly Exception[];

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
  return section === "skips" || kind === "services" ? undefined : name;
}

export function tableOf(entry: Exception): string {
  return settingName(entry.table);
}
