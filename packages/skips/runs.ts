import { append, remember } from "#support/collections";
import type { LoadedReport, TestResult } from "#tools/reports/types";
import { plainLine } from "./plain-line.js";
import { counterpart } from "./same-file.js";

/** Tests of one name are told apart by their order, so that one cannot answer for another. */
interface Ids {
  inFile: string;
  /** For comparing with a report that names no files. */
  inReport: string;
}

interface Run {
  report: LoadedReport;
  file: string | undefined;
}

/** Answers whether a test that one report skipped ran in any. */
export class Runs {
  readonly #ids = new Map<TestResult, Ids>();
  readonly #files = new Map<LoadedReport, Set<string>>();
  readonly #ranInFile = new Map<string, Run[]>();
  readonly #ranInReport = new Map<string, Run[]>();

  constructor(reports: readonly LoadedReport[]) {
    for (const report of reports) {
      this.#files.set(report, new Set(report.tests.flatMap((test) => test.file ?? [])));
      this.#add(report, report.tests);
      this.#add(report, report.suitesThatRan ?? []);
    }
  }

  /** The same in every report and format, for the tests of one file. */
  idOf(test: TestResult): string {
    return this.#ids.get(test)?.inFile ?? "";
  }

  ranAnywhere(test: TestResult, skippedIn: LoadedReport): boolean {
    const { file } = test;
    const { inFile = "", inReport = "" } = this.#ids.get(test) ?? {};
    const hasNoFile = (run: Run): boolean => file === undefined || run.file === undefined;
    if (this.#ranInReport.get(inReport)?.some(hasNoFile)) return true;
    return (this.#ranInFile.get(inFile) ?? []).some((run) => {
      if (file === undefined || run.file === undefined) return false;
      if (file === run.file) return true;
      return (
        counterpart(file, this.#filesOf(run.report)) === run.file &&
        counterpart(run.file, this.#filesOf(skippedIn)) === file
      );
    });
  }

  #add(report: LoadedReport, tests: readonly TestResult[]): void {
    const seen = new Map<string, { count: number }>();
    const numbered = (name: string, ...within: unknown[]): string =>
      `${remember(seen, JSON.stringify([name, ...within]), () => ({ count: 0 })).count++} ${name}`;
    for (const test of tests) {
      const { titles, file, run } = test;
      const name = plainLine(titles.join(" ")).replace(/ [>›](?= )/g, "");
      const ids = {
        inFile: numbered(name, run, file),
        inReport: numbered(name, file ? undefined : run),
      };
      this.#ids.set(test, ids);
      if (test.outcome !== "ran") continue;
      append(this.#ranInFile, ids.inFile, { report, file });
      append(this.#ranInReport, ids.inReport, { report, file });
    }
  }

  #filesOf(report: LoadedReport): ReadonlySet<string> {
    return this.#files.get(report) ?? new Set();
  }
}
