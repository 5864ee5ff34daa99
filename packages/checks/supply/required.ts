// Does a process certainly need a key that its closed environment lacks?
import { isMetFrom, type Requirement, requirementsOf } from "#model/keys/needs";
import { entryScriptsOf, runs } from "#model/processes/code";
import { mayFindItself } from "#model/processes/own-environment";
import { withDescendants } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { publicPrefixOf } from "#tools/keys";
import { lacks, type Shortfall } from "./shortfall.js";

/** Of a service, a stage or a step, and all that it is sure to start. */
export function requiredFor(registry: Registry, named: Process): Shortfall[] {
  const requirements = requirementsOf(registry);
  if (requirements.length === 0) return [];
  return withDescendants([named])
    .filter((process) => !process.isConditional && entryScriptsOf(registry, process).length > 0)
    .flatMap((process) => requirements.filter((each) => isUnmet(registry, process, each)))
    .map(({ place }) => ({ kind: "required", process: named, read: place }));
}

function isUnmet(registry: Registry, process: Process, requirement: Requirement): boolean {
  const { place, file, unless } = requirement;
  const { code } = process;
  const keys = [place.key, ...(place.anyCase ? [place.key.toLowerCase()] : []), ...unless];
  // The build has written such a key's value into the code.
  const mayBeInlined =
    publicPrefixOf(place.key) !== undefined && code?.kind === "unknown" && !code.app?.inlines;
  return (
    !mayBeInlined &&
    keys.every((key) => lacks(process, key)) &&
    runs(registry, process, file) !== undefined &&
    entryScriptsOf(registry, process).some((entry) => isMetFrom(registry, entry, requirement)) &&
    !keys.some((key) => mayFindItself(registry, process, key))
  );
}
