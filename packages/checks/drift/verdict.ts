import type { KeyPlace } from "#sources/facts";

export interface Drift {
  kind: "neverRead" | "neverSet" | "staleField" | "misfedField";
  /** The right key, and the place that shows it to be. */
  twin: KeyPlace;
}

/** A name that looks like another and is no drift. */
export interface Excuse {
  twin: KeyPlace;
  /** A clause that follows "but". */
  reason: string;
}

/** Undefined where no key is like enough to ask. */
export type Verdict = Drift | Excuse | undefined;

export function driftOf(verdict: Verdict): Drift | undefined {
  return verdict && "kind" in verdict ? verdict : undefined;
}

export function excusedBy(reason: string | undefined, drift: Drift): Verdict {
  return reason === undefined ? drift : { twin: drift.twin, reason };
}
