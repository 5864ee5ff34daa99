// Whether a gate is shut wherever its test may be run. What is not known never counts as shut.
import type { Gate } from "#languages/javascript/gates/types";
import { Evaluator } from "#model/evaluate/evaluator";
import { truthOf } from "#model/evaluate/values";
import { ciRunsOf, hasCi, localEnvironments } from "#model/processes/all-runs";
import type { Environment, Supply } from "#model/processes/environment";
import type { Run } from "#model/processes/runs";
import type { Registry } from "#model/registry";
import type { Place } from "#sources/facts";
import { isHostFact } from "#tools/keys";
import { withOwnSettings } from "./own-settings.js";
import type { TestFile } from "./test-file.js";

/** Why a key keeps a gate shut. */
export type Closure =
  /** `everywhere` if it is the same story in every job. */
  { kind: "ci"; supply: Supply; job: Place; everywhere: boolean } | { kind: "noCi" | "noJob" };

type Causes = ReadonlyMap<string, Supply>;

const MAX_COMBINATIONS = 64;

/** The keys that keep the gate shut, among `keys`, which are all that it reads. */
export function findClosures(
  registry: Registry,
  test: TestFile,
  gate: Gate,
  keys: readonly string[],
): Map<string, Closure> {
  const causesIn = (started: Environment): Causes | undefined =>
    shutBy(registry, test.file, gate, keys, withOwnSettings(registry, test, gate, started));
  const runs = ciRunsOf(registry, test);
  if (runs.some((run) => run.doubtful && supplies(run, keys) && !causesIn(run.environment))) {
    return new Map();
  }
  const likely = runs.filter((run) => !run.doubtful);
  if (likely.length === 0) {
    const outcomes = everyOutcome(localEnvironments(registry, test, keys), causesIn);
    const kind = hasCi(registry) ? "noJob" : "noCi";
    return new Map(blamed(outcomes).map((key) => [key, { kind }]));
  }
  likely.sort((a, b) => doubtAbout(a) - doubtAbout(b));
  const outcomes = everyOutcome(
    likely.map((run) => run.environment),
    causesIn,
  );
  const closures = new Map<string, Closure>();
  for (const key of blamed(outcomes)) {
    const index = outcomes.findIndex((causes) => causes.has(key));
    const [supply, run] = [outcomes[index]?.get(key), likely[index]];
    if (!supply || !run) continue;
    const everywhere = outcomes.every((causes) => causes.get(key)?.state === supply.state);
    closures.set(key, { kind: "ci", supply, job: run.at, everywhere });
  }
  return closures;
}

/** The message points at the command that is surest to run the test. */
function doubtAbout({ runner, isSpecial }: Run): number {
  return runner ? Number(isSpecial === true) : 2;
}

function supplies({ environment }: Run, keys: readonly string[]): boolean {
  return keys.some(
    (key) => !isHostFact(key) && environment(key).some(({ state }) => state !== "unset"),
  );
}

/** Empty unless the gate is shut in all of them. */
function everyOutcome(
  environments: readonly Environment[],
  causesIn: (environment: Environment) => Causes | undefined,
): Causes[] {
  const outcomes: Causes[] = [];
  for (const environment of environments) {
    const causes = causesIn(environment);
    if (!causes) return [];
    outcomes.push(causes);
  }
  return outcomes;
}

/** The keys that are at fault everywhere, or failing that, those that are anywhere. */
function blamed(outcomes: readonly Causes[]): string[] {
  // A gate that a job shuts with no key at fault is shut on purpose.
  if (outcomes.some((causes) => causes.size === 0)) return [];
  const all = [...new Set(outcomes.flatMap((causes) => [...causes.keys()]))];
  const common = all.filter((key) => outcomes.every((causes) => causes.has(key)));
  return common.length > 0 ? common : all;
}

/** The keys at fault, if the gate is shut in every state that the environment may be in. */
function shutBy(
  registry: Registry,
  file: string,
  gate: Gate,
  keys: readonly string[],
  environment: Environment,
): Causes | undefined {
  let states: Causes[] = [new Map()];
  for (const key of keys) {
    const possible = distinct(environment(key));
    states = states.flatMap((state) => possible.map((supply) => new Map(state).set(key, supply)));
    if (states.length > MAX_COMBINATIONS) return undefined;
  }
  const causes = new Map<string, Supply>();
  for (const state of states) {
    const atFault = faultsIn(registry, file, gate, state);
    if (!atFault) return undefined;
    for (const [key, supply] of state) {
      // Where it is set to no effect in one state and unset in another, the line says more.
      if (atFault.includes(key) && causes.get(key)?.state !== "set") causes.set(key, supply);
    }
  }
  return causes;
}

function faultsIn(
  registry: Registry,
  file: string,
  gate: Gate,
  state: Causes,
): string[] | undefined {
  const causes = causesOfShutting(registry, file, gate, state)?.filter(
    (key) => state.get(key)?.state !== "unknown",
  );
  if (!causes?.some(isHostFact)) return causes;
  // In `CI && !KEY` the fault is the key's. A fact about the host is one only if CI sets it, and
  // that alone shuts the gate.
  const facts = new Map(
    [...state].filter(([key, { state }]) => isHostFact(key) && state === "set"),
  );
  const alone = causesOfShutting(registry, file, gate, facts) ?? [];
  return causes.filter((key) => !isHostFact(key) || (facts.has(key) && alone.includes(key)));
}

function causesOfShutting(
  registry: Registry,
  file: string,
  gate: Gate,
  state: Causes,
): string[] | undefined {
  const evaluator = new Evaluator(registry, (key) => valueOf(state.get(key)));
  const causes: string[] = [];
  for (const { expression, shutsWhen } of gate.conditions) {
    const value = evaluator.evaluate(file, expression);
    if (truthOf(value) !== shutsWhen) return undefined;
    causes.push(...value.causes);
  }
  return causes;
}

function valueOf(supply: Supply | undefined): string | undefined | null {
  if (!supply || supply.state === "unknown") return null;
  return supply.state === "set" ? supply.value : undefined;
}

function distinct(supplies: readonly Supply[]): Supply[] {
  return supplies.filter(
    (supply, index) => supplies.findIndex((other) => valueOf(other) === valueOf(supply)) === index,
  );
}
