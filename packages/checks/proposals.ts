import type { Registry } from "#model/registry";
import { proposeOptIns } from "./gates/opt-in.js";
import { type ProposedGroup, proposeParityGroups } from "./parity/propose.js";

/** Settings that a project may want. They are guesses, so a person has to accept each. */
export interface Proposals {
  optIns: string[];
  parity: Map<string, ProposedGroup>;
}

export function proposalsFor(registry: Registry): Proposals {
  const { parity } = registry.config;
  return {
    optIns: proposeOptIns(registry),
    parity: parity.length > 0 ? new Map<string, ProposedGroup>() : proposeParityGroups(registry),
  };
}
