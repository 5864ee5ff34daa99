import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { at, type KeyPlace } from "#sources/facts";
import { nearestName } from "#support/nearest";
import { externalEntryFor } from "../exceptions/tables.js";
import { ROLE_VERBS } from "../types.js";
import { verdictAt } from "./drifted.js";
import { lookalikesOf } from "./lookalikes.js";
import { isSlip } from "./resemblance.js";
import { misspeltStringsIn } from "./strings.js";
import type { Drift } from "./verdict.js";

const FAULTS: Record<Drift["kind"], string> = {
  neverRead: "no code that gets it reads it",
  neverSet: "nothing sets it for the code that reads it",
  staleField: "nothing sets or uses this field of the schema",
  misfedField: "it fills a field of another name",
};

/** Why a key is or is not reported as drifted, a sentence for each reason. */
export function explainDrift(registry: Registry, key: string): string[] {
  const external = externalEntryFor(registry, key);
  const reported = (where: string, fault: string, twin: KeyPlace): string =>
    `${external ? `Not reported, since keys.external lists it (${external.reason})` : "Drifted"} at ${where}: ${fault}, and ${twin.key} is ${ROLE_VERBS[twin.role]} at ${at(twin)}.`;
  const ofPlaces = keysOf(registry)
    .placesOf(key)
    .flatMap((place) => {
      const verdict = verdictAt(registry, place);
      if (!verdict) return [];
      return "kind" in verdict
        ? reported(at(place), FAULTS[verdict.kind], verdict.twin)
        : `Not drifted: it resembles ${verdict.twin.key}, but ${verdict.reason}.`;
    });
  const ofStrings = registry.filesWithWord(key).flatMap((file) => {
    const suspect = misspeltStringsIn(registry, file).find((each) => each.key === key);
    return suspect ? reported(file, "it is written and used as no key", suspect.twin) : [];
  });
  const sentences = [...new Set([...ofPlaces, ...ofStrings])];
  return sentences.length > 0
    ? sentences
    : [
        "Not drifted: no code that gets or reads it has a key that is close enough to be meant instead.",
      ];
}

/** The project's keys that someone who wrote this name may mean, closest first. */
export function keysNear(registry: Registry, name: string): string[] {
  const lookalikes = lookalikesOf(registry, name);
  const slips = lookalikes.filter(({ resemblance }) => isSlip(resemblance)).map(({ twin }) => twin);
  if (slips.length > 0) return slips;
  const nearest = nearestName(name, keysOf(registry).keys) ?? [];
  return [...new Set([lookalikes.map(({ twin }) => twin), nearest].flat())].slice(0, 3);
}
