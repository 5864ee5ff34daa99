// Where one key goes: for each job, service and script, whether it gets the key and whether it reads it.
import type { KeyPlace } from "#sources/facts";
import { distinct, groupBy } from "#support/collections";
import type { Supply } from "#tools/environment";
import { keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";
import { runs } from "./code.js";
import { processesOf } from "./processes.js";
import { rootOf } from "./tree.js";
import type { Process } from "./types.js";

export interface KeyFlow {
  /** It stands for all that it starts. */
  process: Process;
  /** The states that the key is in there, without `unset`. */
  supplies: Supply[];
  /** A read in its code, the surest if there are several. */
  read?: { place: KeyPlace; isCertain: boolean };
}

/** Only the processes that are given the key, or may read it. */
export function flowOf(registry: Registry, key: string): KeyFlow[] {
  const reads = keysOf(registry).takersOf(key);
  return [...groupBy(processesOf(registry), rootOf)].flatMap(([process, started]) => {
    const readers = started.flatMap((each) =>
      reads.flatMap((place) => {
        const how = runs(registry, each, place.file);
        return how ? { each, place, isCertain: how === "certain" } : [];
      }),
    );
    const reader = readers.find(({ isCertain }) => isCertain) ?? readers[0];
    // That an environment is open says something of this key only where it is read.
    const supplies = started.flatMap((each) =>
      each
        .environment(key)
        .filter(
          ({ state }) =>
            state === "set" ||
            state === "removed" ||
            (state === "unknown" && each === reader?.each),
        ),
    );
    if (!reader && supplies.length === 0) return [];
    const read = reader && { place: reader.place, isCertain: reader.isCertain };
    return { process, supplies: distinct(supplies), read };
  });
}
