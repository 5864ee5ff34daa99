// Totals, then the files that CI does not prove, by cause. Its length does not grow with the project's.
import {
  type ListedTest,
  STATUS_MEANINGS,
  TEST_STATUSES,
  type TestStatus,
} from "#checks/ci/listing";
import type { Unchecked } from "#sources/facts";
import { groupBy } from "#support/collections";
import { asMarkdownCode, forMarkdown, forTerminal } from "#support/plain-text";
import { counted, listOfSome } from "#support/wording";
import type { Colours } from "../output/colours.js";
import { problemsAsMarkdown } from "../output/markdown.js";
import { paragraphs } from "../output/problems.js";

export interface Overview {
  tests: readonly ListedTest[];
  hasCi: boolean;
  /** No paths were given. */
  isWhole: boolean;
}

interface Section {
  status: TestStatus;
  count: number;
  causes: { cause: string; files: string[] }[];
  /** What the causes that are shown leave out. */
  rest?: string;
}

const CAUSES_SHOWN = 4;
const FILES_SHOWN = 2;

export function overviewAsText(overview: Overview, { bold, dim }: Colours): string {
  const sections = sectionsOf(overview);
  const width = String(overview.tests.length).length;
  return paragraphs([
    headlineOf(overview).map(bold),
    sections.map(
      ({ status, count }) =>
        `  ${String(count).padStart(width)}  ${status.padEnd(11)}  ${dim(STATUS_MEANINGS[status])}`,
    ),
    ...sections
      .filter(({ status }) => status !== "runs")
      .map(({ status, causes, rest }) => [
        bold(status),
        ...causes.flatMap(({ cause, files }) => [
          `  ${counted(files.length, "file")}: ${forTerminal(cause)}`,
          dim(`    ${someOf(files, forTerminal)}`),
        ]),
        ...(rest ? [`  ${rest}`] : []),
      ]),
    shutGatesLine(overview).map(forTerminal),
    sections.length > 0
      ? ["For one file's chain, run livegate tests FILE. For every file, add --format json."]
      : [],
  ]);
}

export function overviewAsMarkdown(overview: Overview, unchecked: readonly Unchecked[]): string {
  const sections = sectionsOf(overview);
  const rows = sections.map(
    ({ status, count }) => `| ${count} | \`${status}\` | ${STATUS_MEANINGS[status]} |`,
  );
  return paragraphs([
    ["## livegate tests"],
    [headlineOf(overview).join(" ")],
    rows.length > 0 ? ["| Files | Status | Meaning |", "| --: | --- | --- |", ...rows] : [],
    ...sections
      .filter(({ status }) => status !== "runs")
      .flatMap(({ status, causes, rest }) => [
        [`### ${status}`],
        [
          ...causes.map(
            ({ cause, files }) =>
              `- **${counted(files.length, "file")}**: ${forMarkdown(cause)}: ${someOf(files, asMarkdownCode)}`,
          ),
          ...(rest ? [`- ${rest}`] : []),
        ],
      ]),
    shutGatesLine(overview).map(forMarkdown),
    ...problemsAsMarkdown([], unchecked).map((block) => [block]),
  ]);
}

function headlineOf({ tests, hasCi, isWhole }: Overview): string[] {
  if (tests.length === 0) return ["No test files were found."];
  const running = tests.filter(({ status }) => status === "runs").length;
  const mayRun = tests.some(({ status, jobs }) => jobs.length > 0 || status === "unknown");
  const none = isWhole ? "CI runs no test at all." : "CI runs none of these tests.";
  return [
    ...(hasCi ? (mayRun ? [] : [none]) : [`${none} No workflow or pipeline file was found.`]),
    `Of ${counted(tests.length, "test file")}, ${running} ${running === 1 ? "runs" : "run"} in CI.`,
  ];
}

function sectionsOf({ tests }: Overview): Section[] {
  const byStatus = groupBy(tests, ({ status }) => status);
  return TEST_STATUSES.flatMap((status) => {
    const own = byStatus.get(status) ?? [];
    const causes = [...groupBy(own, ({ cause = "" }) => cause)]
      .map(([cause, alike]) => ({ cause, files: alike.map(({ file }) => file) }))
      .sort((a, b) => b.files.length - a.files.length);
    const hidden = causes.splice(CAUSES_SHOWN);
    const files = counted(hidden.flatMap((each) => each.files).length, "more file");
    const rest =
      hidden.length > 0 ? `${files}, for ${counted(hidden.length, "other cause")}` : undefined;
    return own.length > 0 ? { status, count: own.length, causes, rest } : [];
  });
}

function shutGatesLine({ tests }: Overview): string[] {
  const shut = tests
    .filter(({ status }) => status === "runs")
    .map(({ gates }) => gates.filter(({ state }) => state === "shut").flatMap(({ keys }) => keys))
    .filter((keys) => keys.length > 0);
  const keys = listOfSome([...new Set(shut.flat())].sort());
  return shut.length > 0
    ? [`In ${shut.length} of the files that run, some tests are always skipped, for ${keys}.`]
    : [];
}

function someOf(files: readonly string[], show: (file: string) => string): string {
  const more = files.length - FILES_SHOWN;
  return `${files.slice(0, FILES_SHOWN).map(show).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}
