import type { Change, GuardResult } from "#guards/types";
import { forTerminal } from "#support/plain-text";
import type { Colours } from "../output/colours.js";
import { paragraphs, uncheckedLine } from "../output/problems.js";
import { type GuardsReport, guardsSummary } from "./totals.js";

export function guardsAsText(report: GuardsReport, colours: Colours): string {
  const { guards, unchecked, undeclared = [], listUndeclared } = report;
  const listed = (listUndeclared ? undeclared : []).map(
    ({ file, line, test }) =>
      `${colours.dim("undeclared")}  ${forTerminal(`${file}:${line}  ${test}`)}`,
  );
  return paragraphs([
    ...guards.map((it) => guardLines(it, colours)),
    listed,
    unchecked.map((each) => uncheckedLine(each, colours)),
    [forTerminal(guardsSummary(report))],
  ]);
}

export function variantsAsText(
  variants: { id: string; change: Change }[],
  colours: Colours,
): string {
  const lines = variants.flatMap(({ id, change }) => changeLines(id, change, colours));
  return lines.join("\n") || "No variant can be generated for this function.";
}

export function progressLine(
  { verdict, file, line, test }: GuardResult,
  done: number,
  total: number,
): string {
  return forTerminal(`[${done}/${total}] ${verdict}  ${file}:${line}  ${test}`);
}

function guardLines(result: GuardResult, colours: Colours): string[] {
  const { verdict, file, line, test, target, reason, calls, variants, log } = result;
  const paint = { ok: colours.green, "non-discriminating": colours.red, error: colours.yellow }[
    verdict
  ];
  const survivors =
    verdict === "ok" ? [] : variants.filter(({ outcome }) => outcome === "survived");
  const called =
    verdict === "error" || calls === undefined
      ? ""
      : `, called ${calls === 1 ? "once" : `${calls} times`}`;
  const details = [
    colours.dim(forTerminal(`guards ${target}${called}`)),
    forTerminal(reason),
    ...survivors.flatMap(({ id, change }) => changeLines(`${id} survived`, change, colours)),
    ...logLines(log, colours),
  ];
  const heading = `${paint(verdict)}  ${forTerminal(`${file}:${line}`)}  ${colours.bold(forTerminal(test))}`;
  return [heading, ...details.map((text) => `  ${text}`)];
}

function changeLines(
  label: string,
  { file, line, before, after }: Change,
  colours: Colours,
): string[] {
  return [
    `${label}  ${colours.dim(forTerminal(`${file}:${line}`))}`,
    ...before.split("\n").map((text) => colours.red(`  - ${safely(text)}`)),
    ...after.split("\n").map((text) => colours.green(`  + ${safely(text)}`)),
  ];
}

export function logLines(log: string | undefined, colours: Colours): string[] {
  return (log?.split("\n") ?? []).map((text) => colours.dim(`| ${safely(text)}`));
}

function safely(code: string): string {
  return forTerminal(code.replaceAll("\t", "  "));
}
