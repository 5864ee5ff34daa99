import type { Problem } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { asMarkdownCode, forMarkdown } from "#support/plain-text";
import { problemsAsMarkdown } from "../output/markdown.js";
import { type Matrix, summaryOf, type Table, tablesOf } from "./matrix.js";

/** The whole report, for a job summary. What needs attention comes first. */
export function reportAsMarkdown(
  matrices: readonly Matrix[],
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
): string {
  return [
    "## Backend parity",
    ...problemsAsMarkdown(problems, unchecked),
    ...(problems.length + unchecked.length === 0 ? ["No findings."] : []),
    ...matricesAsMarkdown(matrices),
  ].join("\n\n");
}

export function matricesAsMarkdown(matrices: readonly Matrix[]): string[] {
  return matrices.flatMap((matrix) => [
    `### Group ${forMarkdown(matrix.name)}`,
    summaryOf(matrix),
    ...tablesOf(matrix).map(tableAsMarkdown),
  ]);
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
