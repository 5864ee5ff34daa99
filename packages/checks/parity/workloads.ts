// The services of each backend, and which of them are one service in different backends.
import { entryScriptsOf } from "#model/processes/code";
import { unitsServedBy } from "#model/processes/served-units";
import { type Deployed, deployed } from "#model/processes/services";
import { withDescendants } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { givenTo } from "#model/services/containers";
import { namesOf } from "#model/services/names";
import { scopeOf } from "#model/services/scope";
import { containersIn, type Service } from "#model/services/services";
import type { KeyPlace } from "#sources/facts";
import { groupBy } from "#support/collections";

/** One backend's service. */
export interface Workload {
  backend: string;
  service: Service;
  /** Those that may run this project's code. With none, it is another maker's. */
  processes: Process[];
  /** What only another maker's containers get, if it has containers of ours too. */
  ofSidecars: KeyPlace[];
  /** The scripts that it starts with, if those are known. */
  code: string;
}

export function workloadsOf(
  registry: Registry,
  backend: string,
  files: readonly string[],
  services: readonly Service[],
): Workload[] {
  const byName = groupBy(
    containersIn(registry, scopeOf(registry, files)).filter(({ init }) => !init),
    ({ definition }) => namesOf(registry, definition).name,
  );
  const isOurs = ({ process, container }: Deployed): boolean =>
    process.code?.kind !== "foreign" || unitsServedBy(registry, container).size > 0;
  const placesOf = (some: readonly Deployed[]): KeyPlace[] =>
    some.flatMap(({ container }) => givenTo(registry, container).places);
  return [...groupBy(services, ({ name }) => name)].flatMap(([name, [service]]) => {
    const all = (byName.get(name) ?? []).map((container) => deployed(registry, container));
    const ours = all.filter(isOurs);
    const processes = withDescendants(ours.map(({ process }) => process));
    const kept = placesOf(ours);
    const started = processes.flatMap((process) => {
      const { code } = process;
      return code?.kind === "unknown" && code.app
        ? code.folder || "."
        : entryScriptsOf(registry, process);
    });
    const ofSidecars =
      ours.length > 0 ? placesOf(all).filter((place) => !kept.includes(place)) : [];
    return service ? { backend, service, processes, ofSidecars, code: started.at(-1) ?? "" } : [];
  });
}

/** By the group's aliases, then by name, by the code that they run, and by their containers' names. */
export function counterparts<Each extends Workload>(
  workloads: readonly Each[],
  aliases: readonly (readonly string[])[],
): Each[][] {
  const namesOfOne = ({ service }: Workload): string[] => [service.name, ...service.aliases];
  const likenesses: ((workload: Workload) => string[])[] = [
    (workload) =>
      aliases
        .filter((names) => names.some((name) => namesOfOne(workload).includes(name)))
        .map(String),
    ({ service }) => [service.name],
    ({ code }) => (code ? [code] : []),
    namesOfOne,
  ];
  let sets = workloads.map((workload) => [workload]);
  for (const likeness of likenesses) {
    for (const mark of new Set(workloads.flatMap(likeness))) {
      const alike = sets.filter((set) => set.some((each) => likeness(each).includes(mark)));
      const joined = alike.flat();
      // What two services of one backend share does not tell which of them is meant.
      if (new Set(joined.map(({ backend }) => backend)).size === joined.length)
        sets = [...sets.filter((set) => !alike.includes(set)), joined];
    }
  }
  return sets.map((set) => workloads.filter((each) => set.includes(each)));
}
