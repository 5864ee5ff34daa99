// Runs a change's tests with it, and in a second copy without it.
import type { Registry } from "#model/registry";
import { type Inventory, takeInventory } from "../copy/inventory.js";
import { OutOfTime, outOfTimeReason, type RunOptions } from "../copy-runner.js";
import { SECOND_TRY } from "../judge.js";
import { tailOf } from "../observation.js";
import type { Past } from "../past.js";
import type { FileRun } from "../suite/file-run.js";
import { SuiteRunner } from "../suite/suite-runner.js";
import type { Timings } from "../suite/watch.js";
import { Supervisor } from "../supervisor.js";
import type { GuardResult, Judgement } from "../types.js";
import type { ChangedTest, SplitChange } from "./change.js";
import { withFilesFrom } from "./inventory.js";
import { judgeReverted } from "./judge.js";
import { missingFinder } from "./missing.js";

export async function checkReverted(
  registry: Registry,
  past: Past,
  change: SplitChange,
  options: RunOptions,
): Promise<GuardResult[]> {
  const supervisor = new Supervisor();
  let judge: (test: ChangedTest) => Judgement;
  try {
    judge = await runBoth(registry, past, change, { ...options, supervisor });
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    const reason = outOfTimeReason(options);
    judge = () => ({ verdict: "error", reason, variants: [], log: error.log });
  } finally {
    await supervisor.close();
  }
  return change.tests.map((each) => {
    const [{ file, line, test }, judgement] = [each, judge(each)];
    const target = `the change since ${past.ref}`;
    return { file, line, test, target, ...judgement, log: tailOf(judgement.log) };
  });
}

async function runBoth(
  registry: Registry,
  past: Past,
  { tests, texts, product }: SplitChange,
  options: RunOptions & { supervisor: Supervisor },
): Promise<(test: ChangedTest) => Judgement> {
  const { supervisor, seconds } = options;
  const deadline = performance.now() + seconds * 1000;
  const timings: Timings = new Map();
  const runnerOn = (inventory: Inventory, given: ReadonlyMap<string, string>): SuiteRunner =>
    new SuiteRunner({ ...options, registry, inventory, deadline }, given, timings);
  const files = [...new Set(tests.map(({ file }) => file))];
  const timed = { patience: SECOND_TRY };

  const inventory = takeInventory(registry, supervisor.scratch);
  const current = runnerOn(inventory, texts);
  const fixed = [await current.run(files, {}), await current.run(files, timed)];
  await current.close();

  const { root } = registry;
  const old = runnerOn(
    withFilesFrom(inventory, {
      root,
      files: product,
      blobs: past.blobs,
      folder: supervisor.folder(),
    }),
    new Map([...texts, ...oldModules(past.registry, product)]),
  );
  const first = await old.run(files, timed);
  // A hang has had all the time that a second try would give it.
  const failing = [...first].filter(([, run]) =>
    [...run.tests.values()].some(({ state }) => state === "failed" || state === "timeout"),
  );
  const reverted = [
    first,
    await old.run(
      failing.map(([file]) => file),
      timed,
    ),
  ];
  await old.close();

  const doubt = current.doubt ?? old.doubt;
  const missingFor = missingFinder(registry, past.registry, product);
  return (test) => {
    const own = (runs: Map<string, FileRun>): FileRun | [] => runs.get(test.file) ?? [];
    const runs = { fixed: fixed.flatMap(own), reverted: reverted.flatMap(own) };
    return doubt
      ? { verdict: "error", ...doubt, variants: [] }
      : judgeReverted(test, runs, missingFor);
  };
}

/** For a Python package that was installed as a copy, and so is not loaded from ours. */
function oldModules(base: Registry, product: readonly string[]): [string, string][] {
  return product
    .filter((file) => base.hasMark(file, "python"))
    .map((file) => [file, base.text(file) ?? ""]);
}
