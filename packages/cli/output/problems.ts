import type { Problem } from "#lint/report";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { forTerminal } from "#support/plain-text";
import { codeFrame } from "./code-frame.js";
import type { Colours } from "./colours.js";

/** Findings with their code frames, then what could not be checked: one block of text for each. */
export function describeProblems(
  registry: Registry,
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
  colours: Colours,
): string[] {
  const { red, yellow, dim, bold } = colours;
  const findings = problems.map((problem) => {
    const { file, line, column, severity, rule, message } = problem;
    const marker = severity === "error" ? red : yellow;
    return [
      `${bold(`${forTerminal(file)}:${line}:${column}`)} ${marker(severity)} ${dim(rule)}`,
      `  ${forTerminal(message)}`,
      codeFrame(registry, problem, { dim, marker }),
      "",
    ].join("\n");
  });
  const gaps = unchecked.map(
    ({ file, reason }) =>
      `${bold(forTerminal(file))} ${red("unchecked")}\n  ${forTerminal(reason)}\n`,
  );
  return [...findings, ...gaps];
}

/** Joins blocks of lines with a blank line between them, leaving the empty ones out. */
export function paragraphs(blocks: readonly string[][]): string {
  return blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}

export function uncheckedLine({ file, reason }: Unchecked, { red }: Colours): string {
  return `${red("unchecked")}  ${forTerminal(file ? `${file}: ${reason}` : reason)}`;
}
