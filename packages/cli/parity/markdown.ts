import type { Problem } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { asMarkdownCode, forMarkdown } from "#support/plain-text";
import { type Matrix, summaryOf, type Table, tablesOf } from "./matrix.js";

/** The whole report, for a job summary. What needs attention comes first. */
export function reportAsMarkdown(
  matrices: readonly Matrix[],
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
): string {
  return [
    "## Backend parity",
    ...list(
      "Not checked",
      unchecked.map(({ file, reason }) => item(file, reason)),
    ),
    ...list(
      "Findings",
      problems.map(({ file, line, message }) => item(`${file}:${line}`, message)),
    ),
    ...(problems.length + unchecked.length === 0 ? ["No findings."] : []),
    ...matrices.flatMap((matrix) => [
      `### Group ${forMarkdown(matrix.name)}`,
      summaryOf(matrix),
      ...tablesOf(matrix).map(tableAsMarkdown),
    ]),
  ].join("\n\n");
}

function list(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.join("\n")] : [];
}

function item(place: string, text: string): string {
  return `- ${asMarkdownCode(place)}: ${forMarkdown(text)}`;
}

function tableAsMarkdown({ head, rows }: Table): string {
  const body = rows.map(({ status, cells: [name = "", ...rest] }) => [
    asMarkdownCode(name, { inTable: true }),
    ...rest
      .map(forMarkdown)
      .map((cell) => (status === "undeclared" && cell !== "yes" ? `**${cell}**` : cell)),
  ]);
  return [head.map(forMarkdown), head.map(() => "---"), ...body]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
