/** One test as one report has it. */
export interface TestResult {
  /** Its suites' titles and its own, as far as the report tells them apart. */
  titles: string[];
  file?: string | undefined;
  line?: number | undefined;
  /** A test that failed ran too. */
  outcome: "ran" | "skipped" | "todo";
  reason?: string | undefined;
  /** Tells apart the runs of one file in one report, such as one for each browser. */
  run?: string | number | undefined;
}

export interface TestReport {
  tests: TestResult[];
  /** node:test reports a skipped suite as one test, so a suite that ran has to answer for it. */
  suitesThatRan?: TestResult[];
  /** Why the report may hold fewer skips than the run had. */
  gaps: string[];
}

/** A runner's own JSON report. */
export interface JsonReport {
  /** Those that write it. */
  runners: readonly string[];
  /** A top-level field that no other kind has. */
  field: string;
  /** Throws a `ValiError` if it has another shape. */
  read: (json: unknown) => TestReport;
}

export interface LoadedReport extends TestReport {
  file: string;
}
