import { type FileRun, isRed, OUTSIDE_TESTS, type TestInRun } from "../suite/file-run.js";
import type { Judgement } from "../types.js";
import type { ChangedTest } from "./change.js";

/** A file's runs: twice with the change, and without it once or, if a test failed, twice. */
export interface RevertRuns {
  fixed: FileRun[];
  reverted: FileRun[];
}

export function judgeReverted(
  test: ChangedTest,
  { fixed, reverted: [run, again] }: RevertRuns,
  missingFor: (test: ChangedTest, failure: TestInRun["failure"]) => string | undefined,
): Judgement {
  const judged = (verdict: Judgement["verdict"], reason: string, from?: FileRun): Judgement => {
    return { verdict, reason, variants: [], log: from?.log() };
  };
  for (const [index, each] of fixed.entries()) {
    const fault = faultWithChange(test, each);
    if (fault === undefined) continue;
    const reason =
      index > 0 ? `It is flaky: run a second time, it ${fault}.` : `With the change, it ${fault}.`;
    return judged("error", reason, each);
  }
  if (!run) return judged("error", "It was not run.");

  const reds = redsOf(test, run);
  if (reds.length === 0) {
    const states = ownTests(test, run).map(({ state }) => state);
    if (states.includes("passed") && !states.includes("crashed"))
      return judged("non-discriminating", "It passes without the change too.");
    const cause = run.notRun ?? run.cutOff;
    return cause === undefined
      ? judged("non-discriminating", "Without the change it is skipped, or not declared at all.")
      : judged("error", `Without the change, its file broke off: ${cause}.`, run);
  }
  if (again && redsOf(test, again).length === 0)
    return judged("error", "It is flaky: without the change it failed once and passed once.");
  const proof = reds.find(({ failure }) => missingFor(test, failure) === undefined);
  if (!proof) {
    const name = run.quote({ message: missingFor(test, reds[0]?.failure) ?? "", assertion: false });
    const who = reds[0] === run.tests.get(OUTSIDE_TESTS) ? "its file imports" : "it uses";
    const reason = `It fails without the change only because ${who} ${name}, which did not exist yet. That proves nothing: test the fix through something that was already there.`;
    return judged("non-discriminating", reason);
  }
  if (proof.state !== "failed") return judged("ok", "Without the change, it does not end in time.");
  const how = proof.failure?.assertion ? "" : " by a crash, not an assertion";
  return judged("ok", `Without the change, it fails${how} (${run.quote(proof.failure)}).`);
}

function ownTests({ mark }: ChangedTest, { tests }: FileRun): TestInRun[] {
  return [...tests.values()].filter((it) => it.mark === mark);
}

/** What failed the test, or kept it from running. */
function redsOf(test: ChangedTest, run: FileRun): TestInRun[] {
  const own = ownTests(test, run);
  const outside = run.tests.get(OUTSIDE_TESTS);
  const wasKeptOut = outside && own.every(({ state }) => state === "skipped");
  return (wasKeptOut ? [outside] : own).filter(isRed);
}

function faultWithChange(test: ChangedTest, run: FileRun): string | undefined {
  const [red] = redsOf(test, run);
  if (red) return red.state === "hung" ? "does not end" : `fails (${run.quote(red.failure)})`;
  const cause = run.notRun ?? run.cutOff;
  if (cause !== undefined) return `cannot be run: ${cause}`;
  return ownTests(test, run).some(({ state }) => state === "passed") ? undefined : "is skipped";
}
