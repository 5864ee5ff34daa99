import type { Registry } from "#model/registry";
import { compareText } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { looksLikeSwitch } from "#tools/host-facts";
import { type GateFault, gateFaultsIn } from "./faults.js";

/** The names of the `gates.optIn` entries that excuse a finding. */
export function optInEntriesInUse(registry: Registry): ReadonlySet<string> {
  return registry.memo(findEntriesInUse);
}

/** The keys that keep tests from running and look like deliberate switches, sorted. */
export function proposeOptIns(registry: Registry): string[] {
  const faults = allFaults(registry);
  const isOptIn = nameMatcher(registry.config.gates.optIn.map(({ name }) => name));
  const misplaced = new Set(faults.filter((fault) => fault.otherProcess).map(({ key }) => key));
  const keys = faults
    .filter(({ closure }) => closure && (closure.kind !== "ci" || closure.supply.state === "unset"))
    .map(({ key }) => key)
    .filter((key) => looksLikeSwitch(key) && !misplaced.has(key) && !isOptIn(key));
  return [...new Set(keys)].sort(compareText);
}

function findEntriesInUse(registry: Registry): Set<string> {
  const names = registry.config.gates.optIn.map(({ name }) => name);
  const keys = names.length > 0 ? allFaults(registry).map(({ key }) => key) : [];
  return new Set(names.filter((name) => keys.some(nameMatcher([name]))));
}

function allFaults(registry: Registry): GateFault[] {
  return registry.filesMarked("gate").flatMap((file) => gateFaultsIn(registry, file));
}
