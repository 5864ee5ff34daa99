// One refusal off, throughout the whole of each file that takes it: the same as editing it out.
import { SECOND_TRY } from "../judge.js";
import { type FileRun, isRed, OUTSIDE_TESTS, type TestInRun } from "../suite/file-run.js";
import type { SuiteRunner } from "../suite/suite-runner.js";
import type { Baseline } from "./baseline.js";
import type { RefusalSite } from "./sites.js";
import type { TakingTest, TestOutcome } from "./types.js";

type Runs = ReadonlyMap<string, FileRun>;

export interface AloneResult {
  /** Those that take it, and any other that went wrong with it off. */
  tests: TakingTest[];
  runs: Runs;
}

/** `doubted` are files in which a test has failed with it off before. */
export async function runAlone(
  runner: SuiteRunner,
  baseline: Baseline,
  site: RefusalSite,
  doubted: readonly string[],
): Promise<AloneResult> {
  const takers = baseline.takersOf(site);
  const run = (files: Iterable<string>, off?: string): Promise<Runs> =>
    runner.run([...new Set(files)], { off, patience: SECOND_TRY });
  const runs = await run(
    takers.map(({ file }) => file),
    site.id,
  );
  const wrong = [...runs].flatMap(([file, { tests }]) =>
    [...tests]
      .filter(([name, it]) => (isRed(it) || it.state === "crashed") && !baseline.fails(file, name))
      .map(([name, { state }]) => ({ file, name, state })),
  );
  // A hang has had all the time that a second try would give it.
  const repeated = wrong.filter(({ state }) => state === "failed" || state === "timeout");
  const again = await run([...repeated.map(({ file }) => file), ...doubted], site.id);
  const controls = await run([...wrong.map(({ file }) => file), ...doubted]);

  const outcomeOf = (file: string, name: string): TestOutcome => {
    if (baseline.fails(file, name)) return "failing";
    const [first, second, control] = [runs, again, controls].map((it) => it.get(file));
    const result = first?.tests.get(name);
    const repeat = second?.tests.get(name);
    const changed = second && (repeat ?? !second.cutOff) && isRed(repeat) !== isRed(result);
    if (changed || (control && (control.cutOff ?? isRed(control.tests.get(name))))) return "flaky";
    return outcomeBy(result, name === OUTSIDE_TESTS && !first?.cutOff);
  };
  const others = wrong.filter(
    ({ file, name }) => !takers.some((it) => it.file === file && it.name === name),
  );
  const tests = [...takers, ...others].map(({ file, name }) => {
    return { file, test: name, outcome: outcomeOf(file, name) };
  });
  return { tests, runs };
}

export function outcomeBy(result: TestInRun | undefined, passesSilently = false): TestOutcome {
  if (!result) return passesSilently ? "passed" : "not-run";
  return result.state === "hung" ? "timeout" : result.state;
}
