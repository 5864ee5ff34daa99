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
  /** Into the target, in the baseline. */
  calls: number;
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
