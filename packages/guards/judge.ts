// From runs to a verdict. How a run is made is not known here.
import type { Variant } from "#languages/guards/types";
import { nearestName } from "#support/nearest";
import { isRunnerTimeout } from "#tools/guard-run/adapters";
import type { Observation } from "./observation.js";
import type { Change, Judgement, VariantResult } from "./types.js";

/** A variant may take this many times its baseline, and this much more for a busy machine. */
export const FIRST_TRY = { factor: 3, milliseconds: 5000 };
/** Being slow is not being caught, so one that is late runs again, with much more time. */
export const SECOND_TRY = { factor: 10, milliseconds: 40_000 };

export interface Allowance {
  milliseconds: number;
  /** The project's own time-outs hold as well. */
  timed: boolean;
}

export interface Trial {
  variants: readonly (Variant & { change: Change })[];
  /** Each variant must fail the test, not just one. */
  required: boolean;
  /** The name that an undeclared test was asked for by. */
  testName?: string;
  /** Runs the test with this variant, or unchanged. */
  run(variant: Variant | undefined, allowance: Allowance): Promise<Observation>;
}

export async function judge(trial: Trial, baseline: Observation): Promise<Judgement> {
  const variants: VariantResult[] = [];
  const { calls } = baseline;
  const error = (reason: string, { log }: Observation): Judgement => {
    return { verdict: "error", reason, calls, variants, log };
  };
  if (baseline.outcome.kind !== "passed") {
    return error(`The baseline ${describeFault(baseline, trial.testName)}.`, baseline);
  }
  const executed = calls > 0 || baseline.reached.size > 0;

  for (const variant of trial.variants) {
    const { id, change } = variant;
    const { run, control, timed } = await attempt(trial, variant, baseline);
    const doubt = doubtOf(run, variant, { executed, timed });
    if (doubt !== undefined) return error(`The run of ${id} ${doubt}.`, run);
    if (control && control.outcome.kind !== "passed") {
      const fault = `the unchanged control ${describeFault(control, trial.testName)}`;
      const cause = "the test depends on state that outlasts a run, or is flaky";
      return error(`After ${id} failed the test, ${fault}, so ${cause}.`, control);
    }
    const result = { id, ...resultOf(run), reached: baseline.reached.has(id), change };
    variants.push(result);
    if (!trial.required && (result.outcome !== "survived" || !executed)) break;
  }

  const survivors = variants.filter(({ outcome }) => outcome === "survived");
  const holds = trial.required ? survivors.length === 0 : survivors.length < variants.length;
  if (holds)
    return { verdict: "ok", reason: describeKills(variants, trial.required), calls, variants };
  const reason = executed ? describeSurvivors(survivors, trial.required) : neverExecuted(baseline);
  return { verdict: "non-discriminating", reason, calls, variants };
}

/** A variant's run and, if that went red, its control. */
async function attempt(
  trial: Trial,
  variant: Variant,
  baseline: Observation,
): Promise<{ run: Observation; control?: Observation; timed: boolean }> {
  const allow = ({ factor, milliseconds }: typeof FIRST_TRY, timed: boolean): Allowance => {
    return { milliseconds: baseline.milliseconds * factor + milliseconds, timed };
  };
  const first = await trial.run(variant, allow(FIRST_TRY, false));
  const timed = first.outcome.kind === "late";
  const run = timed ? await trial.run(variant, allow(SECOND_TRY, true)) : first;
  if (run.outcome.kind !== "failed" && run.outcome.kind !== "late") return { run, timed };
  // A time-out of the project's counts only if the unchanged test keeps within it.
  const control = await trial.run(undefined, allow(SECOND_TRY, timed && metOwnTimeout(run)));
  return { run, control, timed };
}

function metOwnTimeout({ outcome }: Observation): boolean {
  return outcome.kind === "failed" && isRunnerTimeout(outcome.failure.message);
}

function resultOf(run: Observation): Pick<VariantResult, "outcome" | "killedBy"> {
  const { outcome } = run;
  if (outcome.kind === "late" || metOwnTimeout(run)) return { outcome: "timeout" };
  if (outcome.kind !== "failed") return { outcome: "survived" };
  return { outcome: "killed", killedBy: outcome.failure.assertion ? "assertion" : "crash" };
}

/** Why a variant's run can be taken neither as a kill nor as a survival. */
function doubtOf(
  run: Observation,
  variant: Variant,
  { executed, timed }: { executed: boolean; timed: boolean },
): string | undefined {
  const { outcome } = run;
  if (["broken", "unmatched", "not-included"].includes(outcome.kind)) return describeFault(run);
  const failed = outcome.kind === "failed" ? outcome : undefined;
  if (!executed) {
    const red = failed !== undefined || outcome.kind === "late";
    return red ? "failed, though the baseline never executed the function" : undefined;
  }
  if (!run.loaded) {
    const detail = failed ? ` (${failed.summary})` : "";
    return `never loaded the variant, though the baseline ran the function${detail}`;
  }
  if (!failed) {
    const passed = outcome.kind === "late" && run.selected.length > 0;
    return passed ? "did not fail the test, but its process never ended" : undefined;
  }
  if (!timed && metOwnTimeout(run))
    return `met a time-out that could not be lifted (${failed.summary})`;
  const unknown = /^(?:ReferenceError: |NameError: name ')([^\s']+)'? is not defined/.exec(
    failed.failure.message,
  )?.[1];
  const brought = unknown !== undefined && variant.edit.text.includes(unknown);
  return brought ? `failed only because ${unknown} is not defined` : undefined;
}

function describeFault({ outcome, others }: Observation, testName?: string): string {
  switch (outcome.kind) {
    case "failed":
      return `failed (${outcome.summary})`;
    case "broken":
      return `broke off: ${outcome.why}`;
    case "late":
      return "did not end in time";
    case "skipped":
      return "was skipped, so the test guards nothing here";
    case "not-included":
      return "could not run: no test matched, as the runner's configuration leaves the file out";
    default: {
      const nearest = testName === undefined ? undefined : nearestName(testName, others);
      return `ran nothing: no test matched${nearest === undefined ? "" : ` (the nearest is "${nearest}")`}`;
    }
  }
}

function describeKills(variants: readonly VariantResult[], required: boolean): string {
  const kills = variants
    .filter(({ outcome }) => outcome !== "survived")
    .map(({ id, outcome, killedBy }) => {
      if (outcome === "timeout") return `${id} (by a timeout)`;
      return killedBy === "crash" ? `${id} (by a crash, not an assertion)` : id;
    });
  const caveat = required
    ? ""
    : " A generated variant proves little: name the defect in `replace`.";
  return `The test fails on ${kills.join(", ")}.${caveat}`;
}

function describeSurvivors(survivors: readonly VariantResult[], required: boolean): string {
  if (!required) return `The test passes with each of the ${survivors.length} generated variants.`;
  return survivors
    .map(({ id, change, reached }) => {
      const edit = `\`${change.after.replace(/\s+/g, " ")}\` at ${change.file}:${change.line}`;
      return `The test still passes with ${id}: ${edit}${reached ? "" : "; the changed line was not reached"}.`;
    })
    .join(" ");
}

function neverExecuted({ loaded }: Observation): string {
  const detail = loaded ? "" : " Its module was not loaded in the test's process.";
  return `The function was never executed: it is stubbed, its module is mocked, or the test does not reach it.${detail}`;
}
