import type { RefusalResult, RefusalVerdict } from "#guards/refusals/types";
import { type Problem, startOfLine } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { asMarkdownCode, forMarkdown, forTerminal } from "#support/plain-text";
import { counted } from "#support/wording";
import { type ExitStatus, exitStatus, type Invocation } from "../command.js";
import { logLines } from "../guards/text.js";
import type { Colours } from "../output/colours.js";
import { markdownList, problemsAsMarkdown } from "../output/markdown.js";
import { paragraphs, uncheckedLine } from "../output/problems.js";
import { printReport } from "../output/report.js";

export interface RefusalsReport {
  refusals: RefusalResult[];
  disabled: { file: string; line: number; reason: string }[];
  unchecked: Unchecked[];
  /** How many verdicts are an earlier run's. */
  reused: number;
  requiresTested: boolean;
}

export function printRefusals(invocation: Invocation, report: RefusalsReport): ExitStatus {
  const { refusals, disabled, unchecked, reused, requiresTested } = report;
  const failing = having(
    report,
    "error",
    "undefended",
    ...(requiresTested ? ["untested" as const] : []),
  );
  const verdicts = ["defended", "undefended", "untested", "error"] as const;
  const totals = Object.fromEntries(verdicts.map((it) => [it, having(report, it).length]));
  printReport(invocation, {
    findings: failing.map(({ file, line, verdict, target, reason }): Problem => {
      const message = `${verdict}: a refusal in ${target}. ${reason}`;
      return { file, ...startOfLine(line), rule: "refusals", severity: "error", message };
    }),
    unchecked,
    json: () => ({ refusals, disabled, unchecked, summary: { ...totals, reused } }),
    text: () => asText(report, invocation.colours),
    markdown: () => asMarkdown(report),
  });
  return exitStatus([...unchecked, ...having(report, "error")], failing.length > 0);
}

function having({ refusals }: RefusalsReport, ...verdicts: RefusalVerdict[]): RefusalResult[] {
  return refusals.filter(({ verdict }) => verdicts.includes(verdict));
}

/** What needs a look comes last, next to the prompt. */
function asText(report: RefusalsReport, colours: Colours): string {
  const { green, dim, red, yellow, bold } = colours;
  const paint = { defended: green, untested: dim, undefended: red, error: yellow };
  const heading = ({ verdict, file, line, target }: RefusalResult): string => {
    const name = bold(forTerminal(target.slice(file.length + 1)));
    return `${paint[verdict](verdict)}  ${forTerminal(`${file}:${line}`)}  ${name}`.trimEnd();
  };
  const shown = new Set<string | undefined>();
  const block = (result: RefusalResult): string[] => {
    const { reason, tests, pin, log, verdict } = result;
    const named = verdict === "defended" ? tests.slice(0, 1) : tests;
    const details = [
      forTerminal(reason),
      ...[...new Set(named.map(({ file }) => file))]
        .slice(0, 5)
        .map((it) => dim(forTerminal(`in ${it}`))),
      ...(pin === undefined ? [] : [forTerminal(pin)]),
      // One broken file may be the cause of many.
      ...logLines(shown.has(log) ? undefined : log, colours),
    ];
    shown.add(log);
    return [heading(result), ...details.map((text) => `  ${text}`)];
  };
  return paragraphs([
    ...report.refusals.filter(({ pin }) => pin !== undefined).map(block),
    having(report, "untested").map(heading),
    ...having(report, "undefended").map(block),
    ...having(report, "error").map(block),
    report.unchecked.map((each) => uncheckedLine(each, colours)),
    [summary(report)],
  ]);
}

function asMarkdown(report: RefusalsReport): string {
  const list = (title: string, verdict: RefusalVerdict): string[] =>
    markdownList(
      title,
      having(report, verdict).map(
        ({ file, line, reason }) =>
          `- ${asMarkdownCode(`${file}:${line}`)}: ${forMarkdown(reason)}`,
      ),
    );
  return [
    "## livegate refusals",
    summary(report),
    ...problemsAsMarkdown([], report.unchecked),
    ...list("Errors", "error"),
    ...list("Undefended", "undefended"),
    ...list("Untested", "untested"),
  ].join("\n\n");
}

function summary(report: RefusalsReport): string {
  const { refusals, disabled, reused } = report;
  const counts = (["defended", "undefended", "untested"] as const).map(
    (verdict) => `${having(report, verdict).length} ${verdict}`,
  );
  const errors = counted(having(report, "error").length, "error");
  return [
    refusals.length > 0
      ? `${counted(refusals.length, "refusal")}: ${counts.join(", ")}, ${errors}.`
      : "There is no refusal to check: no `if` here throws, or answers with a 4xx status.",
    ...(disabled.length > 0 ? [`${disabled.length} disabled by a comment.`] : []),
    ...(reused > 0 ? [`${reused} unchanged since the last run (--no-cache checks all).`] : []),
  ].join(" ");
}
