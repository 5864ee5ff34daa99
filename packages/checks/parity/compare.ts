import type { ParityGroup } from "#config/types";
import type { Registry } from "#model/registry";
import { compareText } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { differenceEntries, type DifferenceKind, entryFinder } from "../exceptions/tables.js";
import { type Provision, provisionOf } from "./backend.js";
import { type Counterparts, KeyCells } from "./cells.js";
import { type GroupFiles, groupFilesOf, pickFiles } from "./files.js";
import { payloadFiles, readsByKey } from "./payload.js";
import { differ, namesOfRow, type Row, type Site } from "./rows.js";
import { unreadable } from "./unreadable.js";
import { counterparts } from "./workloads.js";

/** Why a group could not be compared in full. */
export interface GroupProblem {
  /** The path to the setting at fault. */
  setting: string[];
  reason: string;
}

export interface Comparison {
  group: ParityGroup;
  /** The keys that the payload reads and `match` picks, by name. */
  keys: Row[];
  services: Row[];
  /** The keys that the payload reads and `match` leaves out. */
  unmatched: string[];
  problems: GroupProblem[];
}

export function comparisonsOf(registry: Registry): readonly Comparison[] {
  return registry.memo(compareAll);
}

export function compareGroups(registry: Registry, groups: readonly ParityGroup[]): Comparison[] {
  return pickFiles(registry, groups).map((files) => compare(registry, files));
}

function compareAll(registry: Registry): Comparison[] {
  return groupFilesOf(registry).map((files) => compare(registry, files));
}

function compare(registry: Registry, files: GroupFiles): Comparison {
  const { group, shared } = files;
  const provisions = files.backends.map(({ backend, files: own }) =>
    provisionOf(registry, backend, own, shared),
  );
  const payload = payloadFiles(registry, files);
  const supplied = new Set(provisions.flatMap(({ keys }) => [...keys.keys()]));
  const reads = [...readsByKey(registry, payload, supplied)];
  const matches = nameMatcher(group.match);
  const compared = reads.filter(([name]) => matches(name));

  const read = new Set(compared.map(([name]) => name));
  files.backends.forEach(({ files: own }, index) => {
    provisions[index]?.faults.push(...unknownFormat(registry, own, read));
  });

  const services = counterparts(
    provisions.flatMap(({ workloads }) => workloads),
    group.aliases,
  );
  const comparison: Comparison = {
    group,
    keys: rowsOf(group, "keys", keyRows(registry, compared, provisions, services)),
    services: rowsOf(group, "services", group.services ? serviceRows(provisions, services) : []),
    unmatched: reads.filter(([name]) => !matches(name)).map(([name]) => name),
    problems: [],
  };
  const add = (setting: string[], subject: string, faults: readonly string[]): void => {
    for (const fault of faults) {
      const reason = `${subject} of parity group ${group.name} ${fault}`;
      comparison.problems.push({ setting: ["parity", group.name, ...setting], reason });
    }
  };
  for (const { name, faults } of provisions) add(["backends", name], `Backend ${name}`, faults);
  add(["payload"], "The payload", payloadFaults(registry, payload, comparison));
  return comparison;
}

type Compared = Pick<Row, "name" | "site" | "cells" | "service">;

function keyRows(
  registry: Registry,
  reads: readonly [string, Site[]][],
  provisions: readonly Provision[],
  services: readonly Counterparts[],
): Compared[] {
  const filesOf = (sites: readonly Site[]): string[] => [...new Set(sites.map(({ file }) => file))];
  const cells = new KeyCells(
    registry,
    provisions,
    services,
    filesOf(reads.flatMap(([, sites]) => sites)),
  );
  return reads.flatMap(([name, sites]) =>
    sites[0] ? { name, site: sites[0], ...cells.of(name, filesOf(sites)) } : [],
  );
}

function serviceRows(
  provisions: readonly Provision[],
  services: readonly Counterparts[],
): Compared[] {
  return services.flatMap((members) => {
    const [first] = members;
    const cells = provisions.map(({ name: backend, faults }) => {
      const place = members.find((member) => member.backend === backend)?.service;
      return { backend, place, lacks: !place && faults.length === 0 };
    });
    const aliases = members.flatMap(({ service }) => [service.name, ...service.aliases]);
    return first ? { name: first.service.name, site: { ...first.service, aliases }, cells } : [];
  });
}

function rowsOf(group: ParityGroup, kind: DifferenceKind, rows: readonly Compared[]): Row[] {
  const entryFor = entryFinder(differenceEntries(group, kind));
  return rows
    .map((row) => ({ ...row, differs: differ(row.cells), entry: entryFor(namesOfRow(row)) }))
    .sort((a, b) => compareText(a.name, b.name));
}

/** A backend written wholly in, say, Terraform would seem to supply nothing. */
function unknownFormat(
  registry: Registry,
  files: readonly string[],
  read: ReadonlySet<string>,
): string[] {
  const isRead = (file: string): boolean =>
    registry.hasMark(file, "format") || registry.hasMark(file, "env");
  if (files.some(isRead)) return [];
  const holders = new Set([...read].flatMap((key) => registry.filesWithWord(key)));
  const naming = files.find((file) => holders.has(file) && !registry.hasMark(file, "prose"));
  return naming === undefined
    ? []
    : [`names keys only in formats that livegate cannot read, such as ${naming}.`];
}

function payloadFaults(
  registry: Registry,
  payload: readonly string[],
  comparison: Comparison,
): string[] {
  const { group, keys, services, unmatched, problems } = comparison;
  if (payload.length === 0) return [`matches no file: ${group.payload.join(", ")}.`];
  const faults = unreadable(registry, payload);
  if (faults.length > 0 || keys.length > 0) return faults;
  if (unmatched.length > 0) return [`reads no key that matches ${group.match.join(", ")}.`];
  const checksMore =
    services.length > 0 ||
    group.placeholders !== undefined ||
    group.backends.some(({ mustNotContain }) => mustNotContain.length > 0);
  return checksMore || problems.length > 0 ? [] : ["reads no key, so there is nothing to compare."];
}
