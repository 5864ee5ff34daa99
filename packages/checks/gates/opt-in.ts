import { gatesIn } from "#model/gates/gates";
import { looksLikeSwitch } from "#model/processes/key-kinds";
import type { Registry } from "#model/registry";
import { compareText } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { gateFaultsIn } from "./faults.js";

/** The names of the `gates.optIn` entries whose key a gate reads. */
export function optInEntriesInUse(registry: Registry): ReadonlySet<string> {
  const keys = registry
    .filesMarked("gate")
    .flatMap((file) => gatesIn(registry, file).gates)
    .flatMap((gate) => [...gate.keys.keys()]);
  return new Set(
    registry.config.gates.optIn
      .map(({ name }) => name)
      .filter((name) => keys.some(nameMatcher([name]))),
  );
}

/** The reported keys that no job was meant to set and that look like deliberate switches, sorted. */
export function proposeOptIns(registry: Registry): string[] {
  const keys = registry
    .filesMarked("gate")
    .flatMap((file) => gateFaultsIn(registry, file))
    .flatMap((fault) => (fault.kind === "dormant" && !fault.instance ? fault.keys : []));
  return [...new Set(keys)]
    .filter((key) => looksLikeSwitch(key) && !isOptIn(registry, key))
    .sort(compareText);
}

export function isOptIn(registry: Registry, key: string): boolean {
  return registry.memo(optInMatcher)(key);
}

function optInMatcher({ config }: Registry): (key: string) => boolean {
  return nameMatcher(config.gates.optIn.map(({ name }) => name));
}
