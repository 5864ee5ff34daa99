import type { SkippedTest } from "#skips/audit";
import { compareText, groupBy } from "#support/collections";
import { forTerminal } from "#support/plain-text";
import { counted } from "#support/wording";
import type { Colours } from "../output/colours.js";
import { paragraphs, uncheckedLine } from "../output/problems.js";
import type { JudgedSkips } from "./outcome.js";

const MISSING_SHOWN = 20;
const ADVICE =
  'Make these tests run, or list text from the reason under "skips.allow", and say why.';
const NO_REASON_ADVICE =
  "Where a report gives no reason, the title is matched. Vitest drops the note of skip(note) " +
  "unless it also runs with --reporter=eslint-plugin-livegate/vitest-reporter.";

export function skipsAsText(
  outcome: JudgedSkips,
  missing: readonly string[],
  colours: Colours,
): string {
  const { red } = colours;
  // What fails comes last, where the reader of a log looks first.
  const ordered = outcome.skips.toSorted(
    (a, b) =>
      Number(!a.allowedBy) - Number(!b.allowedBy) || compareText(a.reason ?? "", b.reason ?? ""),
  );
  const groups = groupBy(ordered, (skip) => skip.allowedBy ?? skip.reason);
  const unallowed = outcome.skips.filter((skip) => !skip.allowedBy);
  return paragraphs([
    missingLines(missing, colours),
    ...[...groups.values()].map((skips) => formatGroup(skips, outcome, colours)),
    unallowed.length > 0 ? [ADVICE] : [],
    unallowed.some((skip) => !skip.reason) ? [NO_REASON_ADVICE] : [],
    outcome.findings
      .filter(({ rule }) => rule === "no-stale-exception")
      .map(
        ({ file, line, message }) => `${red("stale")}  ${file}:${line}  ${forTerminal(message)}`,
      ),
    outcome.unchecked.map((each) => uncheckedLine(each, colours)),
    [summaryOf(outcome, unallowed.length)],
  ]);
}

function missingLines(files: readonly string[], { yellow, dim }: Colours): string[] {
  const more = files.length - MISSING_SHOWN;
  if (files.length === 0) return [];
  return [
    `${yellow("in no report")}  By its workflows CI runs ${counted(files.length, "test file")} that these reports do not hold:`,
    ...files.slice(0, MISSING_SHOWN).map((file) => `  - ${forTerminal(file)}`),
    ...(more > 0 ? [dim(`  and ${more} more, which --format json lists`)] : []),
  ];
}

function formatGroup(
  skips: SkippedTest[],
  outcome: JudgedSkips,
  { red, green, dim, bold }: Colours,
): string[] {
  const { allowedBy, reason = "(no reason given)" } = skips[0] ?? {};
  const heading = allowedBy?.name ?? reason;
  const label = allowedBy ? green("allowed") : red("not allowed");
  const excuse = allowedBy ? dim(`  (${forTerminal(allowedBy.reason)})`) : "";
  return [
    `${label}  ${bold(forTerminal(heading))}${excuse}`,
    ...skips.flatMap((skip) => {
      const mark = outcome.mustRun === "judged" && !skip.ranElsewhere ? red("  ran in no job") : "";
      const line = `  - ${forTerminal(skip.test)}  ${dim(forTerminal(placeOf(skip)))}${mark}`;
      return skip.reason && skip.reason !== heading
        ? [line, `    reason: ${forTerminal(skip.reason)}`]
        : line;
    }),
  ];
}

function placeOf({ file, line, reports }: SkippedTest): string {
  const source = file && line ? `${file}:${line}` : file;
  return `${source ? `${source} ` : ""}(${reports.join(", ")})`;
}

function summaryOf({ results, skips, unchecked, mustRun }: JudgedSkips, unallowed: number): string {
  const counts = [`${skips.length} skipped`, `${unallowed} not allowed`];
  if (mustRun === "judged") {
    counts.push(`${skips.filter((skip) => !skip.ranElsewhere).length} ran in no job`);
  }
  const sentences = [`Read ${counted(results, "test result")}: ${counts.join(", ")}.`];
  if (unchecked.length > 0) sentences.push("Not every report could be checked.");
  if (mustRun === "withheld") sentences.push("--must-run needs them all, and was not applied.");
  return sentences.join(" ");
}
