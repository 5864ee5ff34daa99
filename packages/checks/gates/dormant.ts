// Is a gate shut wherever its test may be run?
import { type Blame, type EnvGate } from "#model/gates/gates";
import { whyShutIn } from "#model/gates/test-environment";
import { allScriptProcesses, BY_HAND, ciProcesses } from "#model/processes/processes";
import type { Process } from "#model/processes/types";
import { withUnfollowedLaunchers } from "#model/processes/unfollowed";
import type { Registry } from "#model/registry";
import { maySelect, selectionBy } from "#model/tests/selection";
import { startOfFile } from "#sources/facts";
import { isHostFact } from "#tools/keys";
import { isSuspected } from "#tools/launch";

export interface ShutRun {
  run: Process;
  blame: Blame;
}

export interface Dormancy {
  /** The keys at fault. */
  keys: string[];
  /** The CI processes that may run the test, surest first. With none, nothing else opens it either. */
  runs: ShutRun[];
}

/** The CI processes that run a test or are likely to, surest first. */
export function ciRunsOf(registry: Registry, file: string): Process[] {
  const doubt = (run: Process): number =>
    run.code?.kind === "tests" ? Number(selectionBy(registry, run, file)?.is !== "selected") : 2;
  return registry
    .memo(mayRunInCi, file)
    .filter(isLikely)
    .sort((a, b) => doubt(a) - doubt(b));
}

export function dormancyOf(registry: Registry, gate: EnvGate): Dormancy | undefined {
  const blameIn = (run: Process): Blame | undefined => whyShutIn(registry, gate, run);
  // Nothing suggests that these run tests, so they count only where they have one of the gate's keys.
  const doubtful = registry
    .memo(mayRunInCi, gate.file)
    .filter((run) => !isLikely(run) && hasKey(run, gate));
  if (!doubtful.every(blameIn)) return undefined;

  const inCi = ciRunsOf(registry, gate.file);
  const runs: ShutRun[] = [];
  for (const run of inCi.length > 0 ? inCi : runsByHand(registry, gate)) {
    const blame = blameIn(run);
    // A gate that is shut with no key at fault is shut on purpose.
    if (!blame?.size) return undefined;
    runs.push({ run, blame });
  }
  const all = [...new Set(runs.flatMap(({ blame }) => [...blame.keys()]))];
  const common = all.filter((key) => runs.every(({ blame }) => blame.has(key)));
  return { keys: common.length > 0 ? common : all, runs: inCi.length > 0 ? runs : [] };
}

function mayRunInCi(registry: Registry, file: string): Process[] {
  return ciProcesses(registry).filter((process) => maySelect(registry, process, file));
}

/** The runner started bare, and each script that may run the test with one of the gate's keys. */
function runsByHand(registry: Registry, gate: EnvGate): Process[] {
  const place = startOfFile(gate.file);
  const bare: Process = {
    kind: "program",
    name: "",
    place,
    children: [],
    environment: withUnfollowedLaunchers(registry, BY_HAND),
  };
  const scripted = allScriptProcesses(registry);
  return [
    bare,
    ...scripted.filter(
      (run) => maySelect(registry, run, gate.file) && (isLikely(run) || hasKey(run, gate)),
    ),
  ];
}

function isLikely({ code }: Process): boolean {
  return code?.kind !== "unknown" || isSuspected(code.mayTest);
}

function hasKey({ environment }: Process, { keys }: EnvGate): boolean {
  return [...keys.keys()].some(
    (key) =>
      !isHostFact(key) &&
      environment(key).some(
        (supply) => supply.state === "set" || (supply.state === "unknown" && supply.isNamed),
      ),
  );
}
