import type { Registry } from "#model/registry";
import { groupBy } from "#support/collections";
import { InputError } from "#support/errors";
import { type Inventory, takeInventory } from "./copy/inventory.js";
import { OutOfTime, outOfTimeReason, type RunOptions } from "./copy-runner.js";
import type { Guard } from "./guard.js";
import { Lane } from "./lane.js";
import { tailOf } from "./observation.js";
import { Supervisor } from "./supervisor.js";
import type { GuardResult, Judgement } from "./types.js";

export interface CheckSettings extends RunOptions {
  /** How many test files are checked at once. One file's guards never overlap. */
  concurrency: number;
  onResult(result: GuardResult): void;
}

/** Gives each guard a verdict, in their order, whatever happens to the others. */
export async function checkGuards(
  registry: Registry,
  guards: readonly Guard[],
  settings: CheckSettings,
): Promise<GuardResult[]> {
  if (guards.length === 0) return [];
  const { runner, python, concurrency, seconds } = settings;
  const deadline = performance.now() + seconds * 1000;
  const supervisor = new Supervisor();
  const pending = [...groupBy(guards, ({ file }) => file).values()];
  const judgements = new Map<Guard, Judgement>();

  async function judgeOne(lane: Lane, { subject }: Guard): Promise<Judgement> {
    if ("problem" in subject) return unchecked(subject.problem);
    try {
      return await lane.check(subject);
    } catch (error) {
      if (error instanceof InputError) return unchecked(`It cannot be run: ${error.message}.`);
      if (!(error instanceof OutOfTime)) throw error;
      return { ...unchecked(outOfTimeReason(settings)), log: error.log };
    }
  }

  async function work(inventory: Inventory): Promise<void> {
    const lane = new Lane({ registry, inventory, supervisor, runner, python, deadline });
    for (let group = pending.shift(); group; group = pending.shift()) {
      for (const guard of group) {
        const judgement = await judgeOne(lane, guard);
        judgements.set(guard, judgement);
        settings.onResult(resultOf(guard, judgement));
      }
    }
    await lane.close();
  }

  try {
    const inventory = takeInventory(registry, supervisor.scratch);
    const length = Math.min(concurrency, pending.length);
    await Promise.all(Array.from({ length }, () => work(inventory)));
  } finally {
    await supervisor.close();
  }
  return guards.map((guard) =>
    resultOf(guard, judgements.get(guard) ?? unchecked("It was not run.")),
  );
}

function unchecked(reason: string): Judgement {
  return { verdict: "error", reason, calls: 0, variants: [] };
}

function resultOf({ file, line, test, target }: Guard, judgement: Judgement): GuardResult {
  return { file, line, test, target, ...judgement, log: tailOf(judgement.log) };
}
