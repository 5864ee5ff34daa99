import { forTerminal } from "#support/plain-text";
import type { Colours } from "../output/colours.js";
import { type Matrix, summaryOf, type Table, tablesOf } from "./matrix.js";

export function matrixAsText(matrix: Matrix, colours: Colours): string {
  return [
    colours.bold(`Parity group ${forTerminal(matrix.name)}`),
    ...tablesOf(matrix).map((table) => tableAsText(table, colours)),
    summaryOf(matrix),
  ].join("\n\n");
}

function tableAsText({ head, rows }: Table, colours: Colours): string {
  const lines = [head, ...rows.map(({ cells }) => cells)].map((cells) => cells.map(forTerminal));
  const widths = head.map((_, column) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[column]?.length ?? 0), 0),
  );
  return lines
    .map((cells) =>
      `  ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd(),
    )
    .map((line, index) => {
      const status = rows[index - 1]?.status;
      if (!status) return colours.dim(line);
      if (status === "undeclared" || status === "unknown") return colours.red(line);
      return status === "knownGaps" ? colours.yellow(line) : line;
    })
    .join("\n");
}
