import colours from "picocolors";
import { forTerminal } from "#support/plain-text";
import { type Matrix, summaryOf, type Table, tablesOf } from "./matrix.js";

type Palette = ReturnType<typeof colours.createColors>;

export function matrixAsText(matrix: Matrix, colour: boolean): string {
  const palette = colours.createColors(colour);
  return [
    palette.bold(`Parity group ${forTerminal(matrix.name)}`),
    ...tablesOf(matrix).map((table) => tableAsText(table, palette)),
    summaryOf(matrix),
  ].join("\n\n");
}

function tableAsText({ head, rows }: Table, palette: Palette): string {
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
      if (!status) return palette.dim(line);
      if (status === "undeclared" || status === "unknown") return palette.red(line);
      return status === "knownGaps" ? palette.yellow(line) : line;
    })
    .join("\n");
}
