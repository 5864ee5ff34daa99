import type { Exception } from "#config/types";
import { remember } from "#support/collections";
import type { LoadedReport, TestResult } from "#tools/reports/types";
import { plainLine } from "./plain-line.js";
import { Runs } from "./runs.js";

/** A test that was skipped for one reason, in one or more reports. */
export interface SkippedTest {
  test: string;
  file: string | undefined;
  line: number | undefined;
  reason: string | undefined;
  /** The first entry of `skips.allow` that excuses it. */
  allowedBy: Exception | undefined;
  reports: string[];
  ranElsewhere: boolean;
}

export interface Audit {
  /** How many results the reports hold. */
  results: number;
  skips: SkippedTest[];
  /** The entries of `skips.allow` that match no skip. */
  unused: Exception[];
}

export function auditSkips(reports: readonly LoadedReport[], allow: readonly Exception[]): Audit {
  const runs = new Runs(reports);
  const skips = new Map<string, SkippedTest>();
  const used = new Set<Exception>();
  for (const report of reports) {
    for (const result of report.tests) {
      if (result.outcome === "ran") continue;
      const test = plainLine(result.titles.join(" > ").replaceAll(" › ", " > "));
      const given = plainLine(result.reason ?? "");
      const reason = reasonOf(result, given);
      const texts = [reason ?? "", given ? "" : test];
      const matches = allow.filter(({ name }) => texts.some((text) => holds(text, name)));
      for (const entry of matches) used.add(entry);
      const { file, line } = result;
      const skip = remember(skips, JSON.stringify([file, runs.idOf(result), reason]), () => ({
        test,
        file,
        line,
        reason,
        allowedBy: matches[0],
        reports: [],
        ranElsewhere: runs.ranAnywhere(result, report),
      }));
      if (!skip.reports.includes(report.file)) skip.reports.push(report.file);
    }
  }
  return {
    results: reports.reduce((sum, report) => sum + report.tests.length, 0),
    skips: [...skips.values()],
    unused: allow.filter((entry) => !used.has(entry)),
  };
}

function reasonOf({ outcome }: TestResult, given: string): string | undefined {
  if (outcome === "todo") return given ? `todo: ${given}` : "todo";
  return given || undefined;
}

function holds(text: string, allowed: string): boolean {
  const wanted = plainLine(allowed);
  return wanted !== "" && text.includes(wanted);
}
