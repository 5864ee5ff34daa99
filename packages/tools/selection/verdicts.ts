// Whether a test run takes a file, and if not, why.
import type { Place } from "#sources/facts";

/** A pattern, a folder or a filter, as it is written. A runner's default has no place. */
export interface Criterion {
  text: string;
  place?: Place;
}

export type Selected =
  /** `by` is there if a configuration spells out the pattern that matches. */
  | { is: "selected"; by?: Criterion }
  | { is: "unknown"; reason: string }
  /** It is left out on purpose. */
  | { is: "excluded"; by: Criterion }
  | Missed;

export interface Missed {
  is: "missed";
  /**
   * - `folder`: it is outside the folder that the run looks in.
   * - `pattern`: the configured or default patterns do not match it.
   * - `arguments`: the command names other files.
   * - `shellGlob`: the runner would take it, but the shell expands the pattern first.
   */
  cause: "folder" | "pattern" | "arguments" | "shellGlob";
  by: Criterion;
}

export type Selector = (file: string) => Selected;

export const SELECTED: Selected = { is: "selected" };

const MISSES: readonly Missed["cause"][] = ["shellGlob", "arguments", "pattern", "folder"];

/** A file has to pass each, and the first that refuses it says why. */
export function allOf(...stages: readonly (Selector | undefined)[]): Selector {
  return (file) => {
    let result = SELECTED;
    for (const stage of stages) {
      const verdict = stage?.(file) ?? SELECTED;
      if (verdict.is === "missed" || verdict.is === "excluded") return verdict;
      if (result.is === "selected" && (verdict.is === "unknown" || verdict.by)) result = verdict;
    }
    return result;
  };
}

/** One has to take it. If none does, the one that came nearest says why. */
export function anyOf(parts: readonly Selector[]): Selector {
  return (file) => {
    let best: Selected = { is: "missed", cause: "folder", by: { text: "" } };
    for (const part of parts) {
      const verdict = part(file);
      if (verdict.is === "selected") return verdict;
      if (distanceOf(verdict) < distanceOf(best)) best = verdict;
    }
    return best;
  };
}

/** One of them is the real one, and which is not known. */
export function whicheverOf(parts: readonly Selector[], reason: string): Selector {
  const [only] = parts;
  if (only && parts.length === 1) return only;
  const nearest = anyOf(parts);
  return (file) => {
    const verdict = nearest(file);
    const isAgreed =
      verdict.is !== "selected" || parts.every((part) => part(file).is === "selected");
    return isAgreed ? verdict : { is: "unknown", reason };
  };
}

export function undecided(reason: string): Selector {
  return () => ({ is: "unknown", reason });
}

/** How far a verdict is from a file's being run. */
export function distanceOf(verdict: Selected): number {
  if (verdict.is === "missed") return 3 + MISSES.indexOf(verdict.cause);
  return ["selected", "unknown", "excluded"].indexOf(verdict.is);
}
