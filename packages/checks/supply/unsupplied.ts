import { ciProcesses, registryOfProcesses } from "#model/processes/processes";
import { deployedServices, stagesBuiltFor } from "#model/processes/services";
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
  if (!registry.hasMark(file, "format")) return [];
  const { deployment, ci, turbo } = registry.facts(file);
  if (!(deployment?.services ?? deployment?.stages ?? ci ?? turbo)) return [];
  const here = shortfallsOf(registry).filter(
    ({ process, read }) => process.place.file === file && !externalEntryFor(registry, read.key),
  );
  return [...groupBy(here, ({ process }) => process.place.start).values()].flatMap(findingOf);
};

/** With those that `keys.external` excuses. They are those of the saved scripts, like the processes. */
export function shortfallsOf(registry: Registry): readonly Shortfall[] {
  return registryOfProcesses(registry).memo(findShortfalls);
}

function findShortfalls(registry: Registry): Shortfall[] {
  const services = deployedServices(registry);
  const jobs = ciProcesses(registry).filter(({ kind }) => kind === "job");
  const steps = jobs.flatMap((job) => {
    if (registry.memo(mayWriteEnvFile, job.place.file)) return [];
    const own = job.children.filter(({ kind }) => kind === "step");
    return own.length > 0 ? own : job;
  });
  const started = services.map(({ process }) => process);
  const stages = new Set(services.flatMap(({ image }) => stagesBuiltFor(registry, image)));
  return [
    ...[...started, ...stages, ...steps].flatMap((process) => requiredFor(registry, process)),
    ...services.flatMap((service) => tooLateFor(registry, service)),
    ...services.flatMap((service) => documentedFor(registry, service)),
    ...[...groupBy(jobs, ({ place }) => place.file)].flatMap(([file, own]) =>
      strippedIn(registry, file, own),
    ),
  ];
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
