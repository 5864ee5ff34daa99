import type { GuardResult } from "#guards/types";
import { type Problem, startOfLine } from "#lint/report";
import { asMarkdownCode, forMarkdown } from "#support/plain-text";
import { type ExitStatus, exitStatus, type Invocation } from "../command.js";
import { markdownList, problemsAsMarkdown } from "../output/markdown.js";
import { printReport } from "../output/report.js";
import { guardsAsText } from "./text.js";
import { type GuardsReport, guardsSummary, guardTotals } from "./totals.js";

export function printGuards(invocation: Invocation, report: GuardsReport): ExitStatus {
  const { guards, unchecked, listUndeclared, note } = report;
  const undeclared = listUndeclared ? report.undeclared : undefined;
  const summary = guardTotals(report);
  printReport(invocation, {
    findings: asProblems(report),
    unchecked,
    json: () => ({ guards, unchecked, undeclared, note, summary }),
    text: () => guardsAsText(report, invocation.colours),
    markdown: () => asMarkdown(report),
  });
  return summary.error > 0 ? 2 : exitStatus(unchecked, failingOf(report).length > 0);
}

function failingOf({ guards, oneSuffices }: GuardsReport): GuardResult[] {
  const isProven = oneSuffices && guards.some(({ verdict }) => verdict === "ok");
  return guards.filter(({ verdict }) => (isProven ? verdict === "error" : verdict !== "ok"));
}

/** For the formats that know only findings. */
function asProblems(report: GuardsReport): Problem[] {
  const { undeclared = [], listUndeclared } = report;
  return [
    ...failingOf(report).map(({ file, line, test, target, verdict, reason }): Problem => {
      const message = `${verdict}: "${test}" guards ${target}. ${reason}`;
      return { file, ...startOfLine(line), rule: "guards", severity: "error", message };
    }),
    ...(listUndeclared ? undeclared : []).map(({ file, line, test }): Problem => {
      const message = `"${test}" promises a refusal and declares no guard.`;
      return { file, ...startOfLine(line), rule: "require-guard", severity: "warning", message };
    }),
  ];
}

function asMarkdown(report: GuardsReport): string {
  const items = report.guards.map(({ verdict, file, line, test, reason }) => {
    const place = asMarkdownCode(`${file}:${line}`);
    return `- **${verdict}** ${place} ${forMarkdown(`${test}: ${reason}`)}`;
  });
  return [
    `## livegate guards${report.oneSuffices ? " --revert" : ""}`,
    forMarkdown(guardsSummary(report)),
    ...problemsAsMarkdown([], report.unchecked),
    ...markdownList("Tests", items),
  ].join("\n\n");
}
