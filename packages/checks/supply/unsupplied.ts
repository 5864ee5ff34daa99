import { ciProcesses, ciProcessesAt, registryOfProcesses } from "#model/processes/processes";
import { deployedServices, servicesAt, stagesBuiltFor } from "#model/processes/services";
import type { Process } from "#model/processes/types";
import { mayWriteEnvFile } from "#model/processes/uncommitted";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { groupBy } from "#support/collections";
import { listOfSome } from "#support/wording";
import { externalEntryFor } from "../exceptions/tables.js";
import type { Check, Finding } from "../types.js";
import { documentedFor } from "./documented.js";
import { requiredFor } from "./required.js";
import type { Shortfall } from "./shortfall.js";
import { strippedIn } from "./stripped.js";
import { tooLateFor } from "./too-late.js";

export interface SupplyFinding extends Finding<Shortfall["kind"]> {
  keys: string[];
  /** Those that only have to be passed on. */
  passable: string[];
}

export const findUnsuppliedKeys: Check<SupplyFinding> = (registry, file) => {
  const here = shortfallsAt(registry, file).filter(
    ({ read }) => !externalEntryFor(registry, read.key),
  );
  return [...groupBy(here, ({ process }) => process.place.start).values()].flatMap(findingOf);
};

/** With those that `keys.external` excuses. */
export function shortfallsOf(registry: Registry): readonly Shortfall[] {
  return registry.filesMarked("format").flatMap((file) => shortfallsAt(registry, file));
}

/** They are those of the saved scripts, like the processes. */
function shortfallsAt(registry: Registry, file: string): readonly Shortfall[] {
  return registry.hasMark(file, "format")
    ? registryOfProcesses(registry).memo(findShortfalls, file)
    : [];
}

/** Only the processes that this file names are followed, since it may be the one being typed in. */
function findShortfalls(registry: Registry, file: string): Shortfall[] {
  const { deployment, ci, turbo } = registry.facts(file);
  const isHere = ({ place }: Pick<Process, "place">): boolean => place.file === file;
  const services = (deployment?.services ?? deployment?.stages) ? servicesAt(registry, file) : [];
  const stages = new Set(
    (deployment?.stages ? deployedServices(registry) : []).flatMap(({ image }) =>
      stagesBuiltFor(registry, image),
    ),
  );
  const steps = jobsAmong(ci ? ciProcessesAt(registry, file) : []).flatMap((job) => {
    if (registry.memo(mayWriteEnvFile, job.place.file)) return [];
    const own = job.children.filter(({ kind }) => kind === "step");
    return own.length > 0 ? own : job;
  });
  return [
    ...[...services.map(({ process }) => process), ...stages, ...steps]
      .filter(isHere)
      .flatMap((process) => requiredFor(registry, process)),
    ...services.flatMap((service) => tooLateFor(registry, service)),
    ...services.flatMap((service) => documentedFor(registry, service)),
    ...(turbo ? registry.memo(strippedKeys) : []),
  ].filter(({ process }) => isHere(process));
}

function strippedKeys(registry: Registry): Shortfall[] {
  const byFile = groupBy(jobsAmong(ciProcesses(registry)), ({ place }) => place.file);
  return [...byFile].flatMap(([file, own]) => strippedIn(registry, file, own));
}

function jobsAmong(processes: readonly Process[]): Process[] {
  return processes.filter(({ kind }) => kind === "job");
}

/** One for a process, worded for its gravest kind. The keys of any other kind follow. */
function findingOf(all: readonly Shortfall[]): SupplyFinding | [] {
  const shortfalls = [...groupBy(all, ({ read }) => read.key).values()].flatMap(
    ([first]) => first ?? [],
  );
  const [first] = shortfalls;
  if (!first) return [];
  const { kind, process, read, offer = read, build = read } = first;
  const keysOf = (some: readonly Shortfall[]): string[] => some.map((each) => each.read.key);
  const own = shortfalls.filter((each) => each.kind === kind);
  const others = shortfalls.filter((each) => each.kind !== kind);
  return {
    start: process.place.start,
    end: process.place.end,
    messageId: kind,
    key: read.key,
    keys: keysOf([...own, ...others]),
    passable: keysOf(shortfalls.filter((each) => each.kind !== "tooLate")),
    data: {
      process: process.name,
      keys: listOfSome(keysOf(own)),
      key: read.key,
      them: own.length > 1 ? "them" : "it",
      read: at(read),
      offer: at(offer),
      build: at(build),
      also: others[0]
        ? ` Its code also goes without ${listOfSome(keysOf(others))} (see ${at(others[0].read)}).`
        : "",
    },
    related: shortfalls.flatMap((each) => [
      { ...each.read, label: `${each.read.key} is read here` },
      ...(each.offer ? [{ ...each.offer, label: `${each.read.key} is offered here` }] : []),
    ]),
  };
}
