import type { Problem } from "#lint/report";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { groupBy } from "#support/collections";
import { forTerminal } from "#support/plain-text";
import { counted } from "#support/wording";
import { codeFrame } from "./code-frame.js";
import type { Colours } from "./colours.js";

/** One pattern can miss hundreds of files, so this rule's findings with one message share a block. */
const FOLDED_RULE = "no-unrun-test";
const FILES_SHOWN = 5;

/** Findings with their code frames, then what could not be checked: one block of text for each. */
export function describeProblems(
  registry: Registry,
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
  colours: Colours,
): string[] {
  const { red, yellow, dim, bold } = colours;
  const entries = groupBy(problems, (problem) =>
    problem.rule === FOLDED_RULE ? problem.message : problem,
  );
  const findings = [...entries.values()].flatMap(([problem, ...alike]) => {
    if (!problem) return [];
    const { file, line, column, severity, rule, message } = problem;
    const marker = severity === "error" ? red : yellow;
    const more = alike.length - FILES_SHOWN;
    const others = [
      `  The same goes for ${counted(alike.length, "more file")}:`,
      ...alike.slice(0, FILES_SHOWN).map((each) => `    ${forTerminal(each.file)}`),
      ...(more > 0 ? [dim(`    and ${more} more, which --format json lists`)] : []),
    ];
    return [
      `${bold(`${forTerminal(file)}:${line}:${column}`)} ${marker(severity)} ${dim(rule)}`,
      `  ${forTerminal(message)}`,
      ...(alike.length > 0 ? others : [codeFrame(registry, problem, { dim, marker })]),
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
