import { append, remember } from "#support/collections";
import type { LoadedReport, TestResult } from "#tools/reports/types";
import { plainLine } from "./plain-line.js";
import { counterpart } from "./same-file.js";

/** Answers whether a test that one report skipped ran in any. */
export class Runs {
  readonly #ids = new Map<TestResult, string>();
  readonly #files = new Map<LoadedReport, Set<string>>();
  readonly #ran = new Map<string, { report: LoadedReport; file: string | undefined }[]>();

  constructor(reports: readonly LoadedReport[]) {
    for (const report of reports) {
      this.#files.set(report, new Set(report.tests.flatMap((test) => test.file ?? [])));
      this.#add(report, report.tests);
      this.#add(report, report.suitesThatRan ?? []);
    }
  }

  /** The same in every report and format, for the tests of one file. */
  idOf(test: TestResult): string {
    return this.#ids.get(test) ?? "";
  }

  ranAnywhere(test: TestResult, skippedIn: LoadedReport): boolean {
    const { file } = test;
    return (this.#ran.get(this.idOf(test)) ?? []).some((run) => {
      if (file === undefined || run.file === undefined || file === run.file) return true;
      return (
        counterpart(file, this.#filesOf(run.report)) === run.file &&
        counterpart(run.file, this.#filesOf(skippedIn)) === file
      );
    });
  }

  #add(report: LoadedReport, tests: readonly TestResult[]): void {
    // Tests of one name are told apart by their order, so that one cannot answer for another.
    const seen = new Map<string, { count: number }>();
    for (const test of tests) {
      const name = plainLine(test.titles.join(" ")).replace(/ [>›](?= )/g, "");
      const namesakes = remember(seen, JSON.stringify([test.run, test.file, name]), () => ({
        count: 0,
      }));
      const id = `${namesakes.count++} ${name}`;
      this.#ids.set(test, id);
      if (test.outcome === "ran") append(this.#ran, id, { report, file: test.file });
    }
  }

  #filesOf(report: LoadedReport): ReadonlySet<string> {
    return this.#files.get(report) ?? new Set();
  }
}
