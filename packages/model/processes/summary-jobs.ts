// Jobs that do no work, and are there to say whether the jobs that they need passed.
import type { GitHubJob, GitHubWorkflow } from "#formats/ci/types";
import type { Place } from "#sources/facts";
import { reachedFrom } from "#support/collections";
import type { Registry } from "../registry.js";
import { CiFile } from "./ci-file.js";
import { commandsOf } from "./script.js";

export interface SummaryJob {
  name: string;
  place: Place;
  /** Its `if` lets it run after a job that it needs has failed. */
  outlivesFailure: boolean;
  /** The jobs that it waits for, directly or not, whose failure it does not turn into its own. */
  unheard: Place[];
}

/** A check can be required only of these. */
const GATED_EVENT = /^(?:pull_request(?:_target)?|merge_group)$/;
const STATUS_FUNCTION = /\b(?:always|cancelled|failure)\(\)/;
const ONLY_STATUS =
  /^(?:\$\{\{)?\s*(?:always\(\)|!\s*cancelled\(\)|success\(\)(?:\s*\|\|\s*failure\(\))?)\s*(?:\}\})?$/;
const SPEAKS = /^(?:echo|printf|true|:|set|)$/;
const JUDGES = /^(?:exit|false|test|\[|jq|grep)$/;

export function summaryJobsIn(registry: Registry, file: string): SummaryJob[] {
  const ci = registry.hasMark(file, "format") ? registry.facts(file).ci : undefined;
  if (ci?.kind !== "workflow" || !ci.events.some((event) => GATED_EVENT.test(event))) return [];
  const source = new CiFile(registry, file);
  return ci.jobs.flatMap((job) => summaryOf(source, ci, job) ?? []);
}

function summaryOf(
  source: CiFile,
  { jobs }: GitHubWorkflow,
  job: GitHubJob,
): SummaryJob | undefined {
  const { name, needs = [], resultsRead = [], steps } = job;
  const isNeeded = jobs.some((other) => other.needs?.includes(name));
  if (needs.length === 0 || steps.length === 0 || job.hasEffect || isNeeded) return undefined;
  const condition = job.condition && source.read(job.condition);
  // Any other condition says that it is meant for some runs only.
  if (condition !== undefined && !ONLY_STATUS.test(condition)) return undefined;
  const texts = steps.flatMap((step) => step.commands.map((command) => source.read(command)));
  const commands = texts.flatMap((text) => commandsOf(text) ?? []);
  const programs = commands.map(
    ({ words }) =>
      words
        .map(({ value }) => value)
        .join(" ")
        .replace(/^exit 0$/, ":")
        .split(" ")[0] ?? "",
  );
  const canFail =
    programs.some((each) => JUDGES.test(each)) || texts.some((text) => /\[ |\(\(/.test(text));
  // One that writes a summary for people, and cannot fail, makes no claim.
  const isReport = !canFail && commands.some(({ outputs }) => outputs.length > 0);
  const doesWork =
    steps.some(({ uses, isProgram }) => uses !== undefined || isProgram) ||
    !programs.every((each) => SPEAKS.test(each) || JUDGES.test(each));
  if (doesWork || isReport) return undefined;

  const upstream = (names: readonly string[]): Set<string> =>
    reachedFrom(names, (each) => jobs.find((other) => other.name === each)?.needs ?? []);
  const outlivesFailure = STATUS_FUNCTION.test(condition ?? "");
  const read = outlivesFailure && canFail ? resultsRead : [];
  const heard = upstream(read.includes("*") ? needs : read);
  const unheard = jobs.filter((each) => upstream(needs).has(each.name) && !heard.has(each.name));
  return {
    name,
    place: source.place(job),
    outlivesFailure,
    unheard: unheard.map((each) => source.place(each)),
  };
}
