import {
  amongCommands,
  givesVerdict,
  type StartedCheck,
  startedChecks,
} from "#model/processes/checks";
import { mufflesOf } from "#model/processes/results";
import { summaryJobsIn } from "#model/processes/summary-jobs";
import { lineageOf } from "#model/processes/tree";
import type { LostFailure } from "#model/processes/types";
import type { Registry } from "#model/registry";
import type { Place } from "#sources/facts";
import { groupBy } from "#support/collections";
import { listOfSome } from "#support/wording";
import type { Check, Finding } from "../types.js";

export interface IgnoredFailure extends Finding<
  LostFailure["cause"] | "skippedSummary" | "passingSummary"
> {
  /** The shell in which a command's failure is lost: that of a script file, of a step, or neither. */
  shell?: { isBash: boolean; operator?: Place; script?: string; step?: Place };
}

export const findIgnoredFailures: Check<IgnoredFailure> = (registry, file) => {
  const lost = amongCommands(registry, file, lostChecks);
  const commands = [
    ...groupBy(lost, ({ loss }) => `${placeOfLoss(loss).line} ${loss.cause}`).values(),
  ].flatMap(findingOf);
  return [...commands, ...blindSummaries(registry, file)];
};

/** A pipe is reported where it is, since its command may have begun lines above. */
function placeOfLoss({ cause, operator, place }: LostFailure): Place {
  return cause === "pipe" && operator && operator.line !== place.line ? operator : place;
}

interface Lost {
  check: StartedCheck;
  loss: LostFailure;
}

function lostChecks(registry: Registry, workflow?: string): Map<string, Lost[]> {
  const lost = startedChecks(registry, workflow).flatMap((check) => {
    const muffles = mufflesOf(check.owner, check.muffle);
    const losses = muffles.filter((muffle) => muffle.kind === "lost");
    // Where something on the way ignores the failure on purpose, nobody is waiting for it.
    const isMeant =
      losses.length < muffles.length || check.emptiness !== undefined || !givesVerdict(check.root);
    return isMeant ? [] : losses.map((loss) => ({ check, loss }));
  });
  return groupBy(lost, ({ loss }) => placeOfLoss(loss).file);
}

function findingOf(lost: Lost[]): IgnoredFailure[] {
  const [first] = lost;
  if (!first) return [];
  const { check, loss } = first;
  const { start, end } = placeOfLoss(loss);
  const { kind, name, place, code } = loss.process;
  const isStep = kind === "step";
  const isBash = loss.mode.dialect === "bash";
  const script = code?.kind === "file" ? code.file : undefined;
  const isFile = script !== undefined;
  const data = {
    check: listOfSome([...new Set(lost.map((each) => each.check.name))]),
    owner: isStep ? "the step" : isFile ? "the script" : `the ${name}`,
    pipeCure:
      isStep && isBash
        ? "Give the step shell: bash, or begin it with set -o pipefail"
        : isBash
          ? "Add set -o pipefail before it"
          : "Run it in bash with -o pipefail, or write its output to a file",
    sequenceCure: isFile || isStep ? "Add set -e before it" : "Join the commands with &&",
  };
  const related =
    check.root.kind === "job"
      ? [{ ...check.root.place, label: `The ${check.root.name} relies on it` }]
      : [];
  const otherFiles = [place.file, ...lineageOf(check.owner).map((each) => each.place.file)];
  const shell = { isBash, operator: loss.operator, script, step: isStep ? place : undefined };
  return [{ start, end, messageId: loss.cause, data, related, otherFiles, shell }];
}

function blindSummaries(registry: Registry, file: string): IgnoredFailure[] {
  return summaryJobsIn(registry, file).flatMap(({ name, place, outlivesFailure, unheard }) => {
    const checked = startedChecks(registry)
      .filter(({ owner, muffle }) => mufflesOf(owner, muffle).every(({ kind }) => kind === "lost"))
      .map(({ root }) => root)
      .filter((job) =>
        unheard.some((each) => each.file === job.place.file && each.start === job.place.start),
      );
    if (checked.length === 0) return [];
    const needs = listOfSome(
      [...new Set(checked.map((job) => job.name.replace(/^job /, "")))],
      "or",
    );
    const messageId = outlivesFailure ? "passingSummary" : "skippedSummary";
    return [{ start: place.start, end: place.end, messageId, data: { name, needs } }];
  });
}
