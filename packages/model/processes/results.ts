// Whether a command's failure reaches the job's result.
import type { ShellCommand } from "#formats/shell/commands";
import { fateOf } from "#formats/shell/failures";
import type { Place } from "#sources/facts";
import { baseName } from "#support/paths";
import { lineageOf } from "./tree.js";
import type { CheckRun, Job, LostFailure, Muffle, Process, Script, Shell } from "./types.js";

const REPORT = /[^\s=/]+\.(?:json|xml|log|txt|tap|out)$/;
const MAY_FAIL = /\bexit[ (]+["$1-9]|setFailed/;
/** A line that is there for its status. One that prints what it finds, or goes on regardless, is not. */
const SEARCHES = /^\s*(?:! *)?(?:grep|rg|jq -e)\b[^|>]*$/;
/** Text is read for a summary, but a program that is given data may judge it. */
const RUNS_PROGRAM = /^\s*(?:node|tsx|bun|npx|python3?|\.\/\S+) /;
const WRITE = /(?:\btee(?: -a)?|>)\s*\S+/g;

/** What muffles one command of a script that a shell runs. The command that runs the script may do so too. */
export function muffleOf(
  shell: Shell,
  script: Script,
  command: ShellCommand,
  place: Place,
): Muffle | undefined {
  const { mode, process, job } = shell;
  const [fate, outer] = [fateOf(command, mode, script.text), shell.muffle?.()];
  if (fate.kind === "ignored") return { kind: "ignored", place };
  if (fate.kind !== "lost" || outer?.kind === "ignored") return outer;
  const { cause, start, end } = fate;
  const written = command.words.flatMap(({ value }) => REPORT.exec(value) ?? []);
  const loss: LostFailure = {
    kind: "lost",
    cause,
    place,
    operator: end > start ? script.placeAt(start, script.text.slice(start, end)) : undefined,
    process,
    mode,
    reports: [...command.outputs, ...written]
      .filter((file) => !/^(?:-|\/dev\/|\d$)/.test(file))
      .map(baseName),
  };
  noteJudging({ losses: [loss] }, script.text.slice(command.trail.node.end).replace(/^.*/, ""));
  job.losses.push(loss);
  return loss;
}

/** Marks the lost failures whose reports this later code reads, if it can fail for them. */
export function noteJudging({ losses }: Pick<Job, "losses">, code: string): void {
  for (const loss of losses) {
    const judges = (line: string, file: string): boolean =>
      line.replace(WRITE, "").includes(file) &&
      (MAY_FAIL.test(code) ||
        SEARCHES.test(line) ||
        (RUNS_PROGRAM.test(line) && /\.(?:json|xml)$/.test(file)));
    if (loss.reports.some((file) => code.split("\n").some((line) => judges(line, file))))
      loss.isJudged = true;
  }
}

export function noteCheck(
  shell: Shell,
  name: string,
  place: Place,
  emptiness?: CheckRun["emptiness"],
): void {
  const { process, isConditional } = shell;
  (process.checks ??= []).push({ name, place, muffle: shell.muffle?.(), isConditional, emptiness });
}

/** All that stands between a failure in this process and its job's, nearest first. */
export function mufflesOf(process: Process, own?: Muffle): Muffle[] {
  return [own, ...lineageOf(process).map(({ muffle }) => muffle)]
    .filter((muffle) => muffle !== undefined)
    .filter((muffle) => muffle.kind === "ignored" || !muffle.isJudged);
}
