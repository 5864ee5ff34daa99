export type RefusalVerdict = "defended" | "undefended" | "untested" | "error";

/**
 * What a test did with the refusal off. `failing` and `flaky` say nothing about the refusal: the
 * first fails on the unchanged code, and the second gave different results for the same code.
 * `not-run` was not needed, since another had failed.
 */
export type TestOutcome =
  "failed" | "timeout" | "passed" | "skipped" | "crashed" | "failing" | "flaky" | "not-run";

export interface TakingTest {
  file: string;
  test: string;
  outcome: TestOutcome;
}

export interface RefusalJudgement {
  verdict: RefusalVerdict;
  reason: string;
  /** If one defends it, that is the first. */
  tests: TakingTest[];
  /** For an error: the end of what the runner printed. */
  log?: string;
}

export interface RefusalResult extends RefusalJudgement {
  file: string;
  line: number;
  target: string;
  /** The `guards` declaration for the test that defends it. */
  pin?: string;
}

export type OnProgress = (stage: string, done: number, total: number) => void;
