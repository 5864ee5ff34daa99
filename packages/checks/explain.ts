import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { verdictOn } from "./drift/verdict.js";

const ORPHANS = {
  set: "it is set and nothing reads it",
  read: "it is read and nothing declares, sets or documents it",
  literal: "it is written and used as no key",
};

/** Why a key is or is not reported as drifted or retyped, in sentences. */
export function explainKey(registry: Registry, key: string): string[] {
  const constants = keysOf(registry).constantsOf(key);
  const names = constants.map((constant) => `${constant.name} at ${at(constant)}`).join(", ");
  return [
    explainDrift(registry, key),
    constants.length === 0
      ? "It has no constant, so it cannot be retyped."
      : `Its constant is ${names}. Spelling it out is reported in other modules that could import that.`,
  ];
}

function explainDrift(registry: Registry, key: string): string {
  const { drift, external, reason = "" } = verdictOn(registry, key);
  if (!drift) return `Not drifted: ${reason}.`;
  const why = `${ORPHANS[drift.side]}; its twin is ${drift.twin} at ${at(drift.twinPlace)}; the difference is ${drift.evidence}`;
  return external
    ? `Not reported, since keys.external lists it (${external.reason}): ${why}.`
    : `Drifted: ${why}.`;
}
