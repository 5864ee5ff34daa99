import type { Range } from "#lint/report";
import { maskedLine } from "#model/masking";
import type { Registry } from "#model/registry";
import { forTerminal } from "#support/plain-text";
import { linesOf } from "#tools/texts";

const CONTEXT_COLUMNS = 70;

/** The line of a finding, with what could be a value masked, and a marker under its range. */
export function codeFrame(
  registry: Registry,
  range: Range & { file: string },
  paint: { dim: (text: string) => string; marker: (text: string) => string },
): string {
  const lines = linesOf(registry, range.file);
  const text = lines.textOf(range.line);
  const start = range.column - 1;
  const end = range.endLine === range.line ? range.endColumn - 1 : text.length;
  const [before, marked, after] = maskedLine(registry, range.file, lines, range.line, [start, end]);
  const left = forTerminal(clipStart(before.trimStart()));
  const middle = forTerminal(clipEnd(marked));
  const gutter = String(range.line);
  return [
    `  ${paint.dim(`${gutter} |`)} ${left}${middle}${forTerminal(clipEnd(after.trimEnd()))}`,
    `  ${paint.dim(`${" ".repeat(gutter.length)} |`)} ${" ".repeat(left.length)}${paint.marker("^".repeat(middle.length || 1))}`,
  ].join("\n");
}

function clipStart(text: string): string {
  return text.length > CONTEXT_COLUMNS ? `…${text.slice(-CONTEXT_COLUMNS)}` : text;
}

function clipEnd(text: string): string {
  return text.length > CONTEXT_COLUMNS ? `${text.slice(0, CONTEXT_COLUMNS)}…` : text;
}
