import type { ParityGroup } from "#config/types";
import type { Registry } from "#model/registry";
import { compareText } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { differenceEntries, type DifferenceKind, entryFinder } from "../exceptions/tables.js";
import { type Provision, provisionOf } from "./backend.js";
import { type GroupFiles, groupFilesOf } from "./files.js";
import { firstReads, payloadFiles } from "./payload.js";
import { namesOfRow, type Row, rowOf, type Site } from "./rows.js";
import { unreadable } from "./unreadable.js";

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
  const reads = [...firstReads(registry, payload, supplied)];
  const matches = nameMatcher(group.match);
  const compared = reads.filter(([name]) => matches(name));

  const read = new Set(compared.map(([name]) => name));
  files.backends.forEach(({ files: own }, index) => {
    provisions[index]?.faults.push(...unknownFormat(registry, own, read));
  });

  const services = group.services
    ? provisions.toReversed().flatMap((one) => [...one.services])
    : [];
  const comparison: Comparison = {
    group,
    keys: rowsOf(group, "keys", new Map(compared), provisions),
    services: rowsOf(group, "services", new Map(services), provisions),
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

function rowsOf(
  group: ParityGroup,
  kind: DifferenceKind,
  sites: ReadonlyMap<string, Site>,
  provisions: readonly Provision[],
): Row[] {
  const entryFor = entryFinder(differenceEntries(group, kind));
  return [...sites]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, site]) => {
      // A backend whose image is unknown may well run the same one as the others.
      const imagesCount =
        kind === "keys" &&
        (provisions.every(({ ofImages }) => ofImages) ||
          provisions.some(({ keys }) => keys.has(name)));
      const cells = provisions.map((provision) => {
        const place =
          provision[kind].get(name) ?? (imagesCount ? provision.ofImages?.get(name) : undefined);
        return { backend: provision.name, place, lacks: !place && provision.faults.length === 0 };
      });
      return rowOf(name, site, cells, entryFor(namesOfRow({ name, site })));
    });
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
