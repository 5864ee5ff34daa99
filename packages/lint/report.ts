import type { Position } from "#support/lines";

export interface Range extends Position {
  endLine: number;
  endColumn: number;
}

/** A finding as users and output formats see it. */
export interface Problem extends Range {
  rule: string;
  severity: "error" | "warning";
  file: string;
  message: string;
  key?: string;
  keys?: string[];
  related?: (Range & { file: string; message: string })[];
}

/** The range of a finding that has only a line. */
export function startOfLine(line: number): Range {
  return { line, column: 1, endLine: line, endColumn: 1 };
}
