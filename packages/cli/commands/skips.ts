import { auditSkips, type SkippedTest } from "#skips/audit";
import { loadReport } from "#skips/load-report";
import { missingFromReports } from "#skips/missing";
import type { Unchecked } from "#sources/facts";
import { loadConfig } from "#sources/load-config";
import { InputError } from "#support/errors";
import type { LoadedReport } from "#tools/reports/types";
import { type Command, exitStatus, type Invocation } from "../command.js";
import { printReport } from "../output/report.js";
import { judgeSkips } from "../skips/outcome.js";
import { skipsAsText } from "../skips/text.js";

export default {
  usage: "REPORT...",
  formats: ["text", "json", "sarif", "github"],
  options: {
    "must-run": {
      type: "boolean",
      help: "Given the reports of all CI jobs, fail for a test that ran in none and for an unused allow entry",
    },
  },

  async run(invocation) {
    const { colours, positionals } = invocation;
    if (positionals.length === 0) {
      throw new InputError("Name at least one test report, as in: livegate skips junit.xml");
    }
    const config = loadConfig(invocation.project.source);
    const { reports, unchecked } = loadReports(invocation);
    const audit = auditSkips(reports, config.skips.allow);
    const outcome = judgeSkips(audit, unchecked, config, invocation.flag("must-run"));

    const { findings } = outcome;
    const missing =
      outcome.mustRun === "judged"
        ? missingFromReports(await invocation.registry(), reports)
        : undefined;
    printReport(invocation, {
      findings,
      unchecked,
      json: () => ({ skips: audit.skips.map(skipAsJson), findings, unchecked, missing }),
      text: () => skipsAsText(outcome, missing ?? [], colours),
    });
    return exitStatus(unchecked, findings.length > 0);
  },
} satisfies Command;

function loadReports(invocation: Invocation): { reports: LoadedReport[]; unchecked: Unchecked[] } {
  const reports = new Map<string, LoadedReport>();
  const unchecked: Unchecked[] = [];
  for (const given of invocation.positionals) {
    try {
      const file = invocation.existingPath(given);
      if (reports.has(file)) continue;
      const report = loadReport(invocation.root, file);
      reports.set(file, report);
      unchecked.push(...report.gaps.map((reason) => ({ file: report.file, reason })));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unchecked.push({ file: given, reason: error.message.replace(`${given}: `, "") });
    }
  }
  return { reports: [...reports.values()], unchecked };
}

function skipAsJson({
  test,
  file,
  line,
  reason,
  allowedBy,
  reports,
  ranElsewhere,
}: SkippedTest): object {
  const place = { file: file ?? null, line: line ?? null };
  return {
    test,
    ...place,
    reason: reason ?? null,
    allowedBy: allowedBy?.name ?? null,
    reports,
    ranElsewhere,
  };
}
