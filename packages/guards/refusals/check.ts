// Gives each refusal a verdict: one run to learn which tests take which, a few in which many are
// off, and one for each that those leave open.
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { counted } from "#support/wording";
import { takeInventory } from "../copy/inventory.js";
import { OutOfTime, outOfTimeReason, type RunOptions } from "../copy-runner.js";
import { tailOf } from "../observation.js";
import { isRed } from "../suite/file-run.js";
import { SuiteRunner } from "../suite/suite-runner.js";
import { Supervisor } from "../supervisor.js";
import { outcomeBy, runAlone } from "./alone.js";
import { Baseline, faultOfFile } from "./baseline.js";
import type { ReachingTests } from "./reach.js";
import { type RefusalSite, switchableTexts } from "./sites.js";
import { Together } from "./together.js";
import type { OnProgress, RefusalJudgement } from "./types.js";
import { defendedBy, judgeAlone, untestedBy, withUnknowns } from "./verdicts.js";

export interface RefusalSettings extends RunOptions {
  /** These are watched too, so that one that covers for another can be named. */
  all: readonly RefusalSite[];
  reach: (file: string) => ReachingTests;
  onProgress: OnProgress;
}

export interface CheckedRefusals {
  judgements: Map<RefusalSite, RefusalJudgement>;
  /** By test file: a test that fails unchanged may have stopped short of a refusal. */
  failing: Map<string, Unchecked>;
}

export async function checkRefusals(
  registry: Registry,
  sites: readonly RefusalSite[],
  settings: RefusalSettings,
): Promise<CheckedRefusals> {
  const judgements = new Map<RefusalSite, RefusalJudgement>();
  const baseline = new Baseline();
  const reached = sites.filter(({ file }) => settings.reach(file).all.length > 0);
  for (const site of sites) if (!reached.includes(site)) judgements.set(site, untestedBy([]));
  if (reached.length === 0) return { judgements, failing: new Map() };

  const deadline = performance.now() + settings.seconds * 1000;
  const supervisor = new Supervisor();
  const giveUp = (
    which: readonly RefusalSite[],
    { reason, log }: { reason: string; log: string },
  ): void => {
    for (const site of which)
      judgements.set(site, { verdict: "error", reason, tests: [], log: tailOf(log) });
  };
  try {
    const inventory = takeInventory(registry, supervisor.scratch);
    const texts = switchableTexts(
      settings.all.filter(({ file }) => settings.reach(file).all.length),
    );
    const runner = new SuiteRunner(
      { ...settings, registry, inventory, supervisor, deadline },
      texts,
    );
    await judgeAll(reached, { runner, baseline, settings, judgements });
    await runner.close();
    if (runner.doubt) giveUp(reached, runner.doubt);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    const open = reached.filter((site) => !judgements.has(site));
    giveUp(open, { reason: outOfTimeReason(settings), log: error.log });
  } finally {
    await supervisor.close();
  }
  return { judgements, failing: failingFiles(baseline) };
}

async function judgeAll(
  sites: readonly RefusalSite[],
  context: {
    runner: SuiteRunner;
    baseline: Baseline;
    settings: RefusalSettings;
    judgements: Map<RefusalSite, RefusalJudgement>;
  },
): Promise<void> {
  const { runner, baseline, settings, judgements } = context;
  const { reach, onProgress } = settings;
  const open = (): RefusalSite[] => sites.filter((site) => !judgements.has(site));
  const together = new Together(runner, baseline, onProgress);

  // Most are defended by a test beside them, and then no other has to be run.
  for (const ring of ["near", "all"] as const) {
    const files = new Set(open().flatMap(({ file }) => reach(file)[ring]));
    const unseen = [...files].filter((file) => !baseline.runs.has(file)).sort();
    if (unseen.length === 0) continue;
    const report = (done: number, total: number): void => {
      onProgress("Finding the tests that take them", done, total);
    };
    baseline.add(await runner.run(unseen, { onProgress: report }));
    for (const [site, defender] of await together.defenders(open())) {
      const takers = baseline.takersOf(site);
      const tests = takers.map((taker) => {
        const outcome = outcomeBy(together.triedFor(site).get(taker));
        return { file: taker.file, test: taker.name, outcome };
      });
      const test = tests[takers.indexOf(defender)];
      if (test) judgements.set(site, defendedBy(test, tests));
    }
  }

  const settle = (site: RefusalSite, judgement: RefusalJudgement): void => {
    judgements.set(site, withUnknowns(judgement, reach(site.file).all, baseline));
  };
  for (const site of open())
    if (baseline.takersOf(site).length === 0) settle(site, untestedBy(reach(site.file).all));
  const evidence = { baseline, sites: new Map(settings.all.map((site) => [site.id, site])) };
  for (const [index, site, left] of open().map(
    (each, at, all) => [at, each, all.length] as const,
  )) {
    onProgress("Trying the rest one by one", index, left);
    const doubted = [...together.triedFor(site)].filter(([, { state }]) => state === "failed");
    const files = doubted.map(([{ file }]) => file);
    settle(site, judgeAlone(site, await runAlone(runner, baseline, site, files), evidence));
  }
}

function failingFiles({ runs }: Baseline): Map<string, Unchecked> {
  return new Map(
    [...runs].flatMap(([file, run]) => {
      const failed = [...run.tests].filter(([, test]) => isRed(test));
      const [name, test] = failed[0] ?? [];
      if (!test || faultOfFile(run) !== undefined) return [];
      const first = `"${name ?? ""}" (${run.quote(test.failure)})`;
      const reason = `it has ${counted(failed.length, "failure")} on the unchanged code, so a refusal may not have been reached. The first is ${first}`;
      return [[file, { file, reason }] as const];
    }),
  );
}
