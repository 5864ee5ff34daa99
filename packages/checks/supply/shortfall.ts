import { keysOf } from "#model/keys/keys";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import type { KeyPlace, Place } from "#sources/facts";

/** One key that does not reach the code that reads it. */
export interface Shortfall {
  kind: "required" | "documented" | "stripped" | "tooLate";
  /** The service, stage, step or task, and the line that names it. */
  process: Pick<Process, "name" | "place">;
  read: KeyPlace;
  /** The line that offers or gives the key in vain. */
  offer?: Place;
  /** The command that lacks it, where that is in another process. */
  build?: Place;
}

export function lacks({ environment }: Process, key: string): boolean {
  return environment(key).every(({ state }) => state === "unset");
}

export function readsInScripts(registry: Registry, key: string): KeyPlace[] {
  return keysOf(registry)
    .takersOf(key)
    .filter((place) => registry.hasMark(place.file, "script"));
}
