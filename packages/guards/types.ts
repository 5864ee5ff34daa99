import type { Variant } from "#languages/guards/types";
import type { Plan } from "#tools/guard-run/protocol";

/** The target's module, as a run loads it. */
export interface Instrumented {
  text: string;
  /** What this text, and no other, reports when it is loaded. */
  token: string;
}

/** What to load for a variant, or for the unchanged code. Undefined if the edit leaves no function there. */
export type RunTexts = (
  variant: Variant | undefined,
) =>
  | (Instrumented & { probes?: Omit<NonNullable<Plan["probes"]>, "file">; test?: string })
  | undefined;

export type GuardVerdict = "ok" | "non-discriminating" | "error";

/** An edit as whole lines, for people. */
export interface Change {
  file: string;
  line: number;
  before: string;
  after: string;
}

export interface VariantResult {
  id: string;
  /** A time-out counts as a kill. */
  outcome: "killed" | "survived" | "timeout";
  /** What failed the test. A crash proves less than an assertion. */
  killedBy?: "assertion" | "crash";
  /** Whether the baseline ran the code that the variant changes. */
  reached: boolean;
  change: Change;
}

export interface Judgement {
  verdict: GuardVerdict;
  reason: string;
  /** Into the target, in the baseline, if that is a function. */
  calls?: number;
  variants: VariantResult[];
  /** For an error: the end of what the runner printed. */
  log?: string;
}

export interface NamedTest {
  file: string;
  line: number;
  test: string;
}

export interface GuardResult extends NamedTest, Judgement {
  target: string;
}
