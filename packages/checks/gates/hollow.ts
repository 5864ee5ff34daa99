// Is every test that a CI step selects shut, so that the step passes on nothing?
import { type EnvGate, gatesIn } from "#model/gates/gates";
import { whyShutIn } from "#model/gates/test-environment";
import { stepOf, withFollowed } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { testFileOf } from "#model/tests/files";
import { maySelect } from "#model/tests/selection";
import { isNamedAsTest } from "#sources/test-paths";
import { ciRunsOf, type ShutRun } from "./dormant.js";

/**
 * A run in such a step, in which this gate is shut. Where another job opens the gate, only a step
 * that picks out these tests counts: one that runs whatever there is leaves them to that job.
 */
export function hollowRun(
  registry: Registry,
  gate: EnvGate,
  isDormant: boolean,
): ShutRun | undefined {
  const isInUse = gatesIn(registry, gate.file).tests.some((gates) => gates.includes(gate));
  for (const run of isInUse ? ciRunsOf(registry, gate.file) : []) {
    const { code } = run;
    const counts =
      code?.kind === "tests" && (isDormant || code.filters.length > 0 || code.config !== undefined);
    const blame = counts ? whyShutIn(registry, gate, run) : undefined;
    if (blame?.size && registry.memo(isHollow, stepOf(run))) return { run, blame };
  }
  return undefined;
}

function isHollow(registry: Registry, step: Process): boolean {
  const started = withFollowed([step]);
  if (step.muffle || started.some(({ code }) => code?.kind === "unknown" && code.mayTest))
    return false;
  // Files with no gate come first, since one of them settles it.
  const files = registry.memo(testsByGates);
  return started.every((run) =>
    files.every((file) => !maySelect(registry, run, file) || isAllShut(registry, file, run)),
  );
}

function testsByGates(registry: Registry): string[] {
  const rank = (file: string): number =>
    2 * Number(registry.hasMark(file, "gate")) - Number(isNamedAsTest(file));
  return registry
    .filesMarked("test")
    .filter((file) => registry.hasMark(file, "script"))
    .sort((a, b) => rank(a) - rank(b));
}

function isAllShut(registry: Registry, file: string, run: Process): boolean {
  const { tests } = gatesIn(registry, file);
  // A test file may declare its tests in a way that is not recognised.
  if (tests.length === 0) return !isNamedAsTest(file);
  return (
    testFileOf(registry, file).isHelper ||
    tests.every((gates) => gates.some((gate) => whyShutIn(registry, gate, run)))
  );
}
