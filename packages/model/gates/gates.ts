// A file's gates on the environment, and whether an environment shuts one. What is not known never does.
import type { Condition, TestGate } from "#languages/facts/gates";
import { remember } from "#support/collections";
import type { Environment, Supply } from "#tools/environment";
import { isHostFact } from "#tools/keys";
import { textOf } from "#tools/texts";
import { Evaluator } from "../evaluate/evaluator.js";
import { truthOf } from "../evaluate/values.js";
import type { Registry } from "../registry.js";

export interface EnvGate {
  file: string;
  gate: TestGate;
  /** Each key that it depends on, with the first condition that reads it. */
  keys: ReadonlyMap<string, Condition>;
}

export interface FileGates {
  /** A condition that is repeated for each test is here once. */
  gates: readonly EnvGate[];
  /** For each test, the gates that it stands behind. Empty if the file declares none. */
  tests: readonly (readonly EnvGate[])[];
  /** Where the gates read their keys, as `file:offset`. */
  reads: ReadonlySet<string>;
  /** The keys whose values the file passes on, as to a client. */
  handedOn: ReadonlySet<string>;
}

/** The keys that keep a gate shut, each in the state that does. */
export type Blame = ReadonlyMap<string, Supply>;

const MAX_COMBINATIONS = 64;

export function gatesIn(registry: Registry, file: string): FileGates {
  return registry.memo(readGates, file);
}

function readGates(registry: Registry, file: string): FileGates {
  const facts = registry.facts(file).script?.gates;
  // With every variable unknown, no branch is cut short and a value's causes are all its keys.
  const evaluator = new Evaluator(registry, () => null);
  const known = new Map<string, EnvGate>();
  const all = (facts?.gates ?? []).map((gate) =>
    remember(known, identityOf(gate, textOf(registry, file)), () => {
      const pairs = gate.conditions.flatMap((condition) =>
        evaluator
          .evaluate(file, condition.expression)
          .causes.map((key) => [key, condition] as const),
      );
      return {
        file,
        gate,
        keys: new Map(
          pairs.filter(([key], index) => pairs.findIndex(([other]) => other === key) === index),
        ),
      };
    }),
  );
  const reads = new Set(evaluator.reads);
  return {
    gates: [...known.values()].filter(({ keys }) => keys.size > 0),
    tests: (facts?.tests ?? []).map((indexes) => indexes.flatMap((index) => all[index] ?? [])),
    reads,
    handedOn: new Set(facts?.handedOn?.flatMap((value) => evaluator.evaluate(file, value).causes)),
  };
}

function identityOf(gate: TestGate, text: string): string {
  return JSON.stringify(gate, (name, value: unknown) => {
    const { kind, start, end } = (value ?? {}) as { kind?: string; start?: number; end?: number };
    if (kind !== undefined && start !== undefined) return `${kind}:${text.slice(start, end)}`;
    return /^(?:at|start|end|line)$/.test(name) ? undefined : value;
  });
}

/** Undefined unless the gate is shut in every state that the environment may be in. */
export function whyShut(
  registry: Registry,
  gate: EnvGate,
  environment: Environment,
): Blame | undefined {
  const states = statesOf(gate, environment);
  if (!states) return undefined;
  const blame = new Map<string, Supply>();
  for (const state of states) {
    const atFault = keysAtFault(registry, gate, state);
    if (!atFault) return undefined;
    for (const [key, supply] of state) {
      // Where it is set to no effect in one state and unset in another, the line says more.
      if (atFault.includes(key) && blame.get(key)?.state !== "set") blame.set(key, supply);
    }
  }
  return blame;
}

/** Whether it is open in every such state. A secret that a job is given is taken to hold something. */
export function isOpenIn(registry: Registry, envGate: EnvGate, environment: Environment): boolean {
  const isOpen = (state: Blame): boolean => {
    const evaluator = new Evaluator(registry, (key) => {
      const supply = state.get(key);
      return supply?.state === "set" ? (supply.value ?? "secret") : valueOf(supply);
    });
    return envGate.gate.conditions.some(
      ({ expression, shutsWhen }) =>
        truthOf(evaluator.evaluate(envGate.file, expression)) === !shutsWhen,
    );
  };
  return statesOf(envGate, environment)?.every(isOpen) ?? false;
}

/** Each combination of the states that the gate's keys may be in, unless there are too many. */
function statesOf(gate: EnvGate, environment: Environment): Blame[] | undefined {
  let states: Blame[] = [new Map()];
  for (const key of gate.keys.keys()) {
    const possible = environment(key).filter(
      (supply, index, all) =>
        all.findIndex((other) => valueOf(other) === valueOf(supply)) === index,
    );
    states = states.flatMap((state) => possible.map((supply) => new Map(state).set(key, supply)));
    if (states.length > MAX_COMBINATIONS) return undefined;
  }
  return states;
}

function keysAtFault(registry: Registry, gate: EnvGate, state: Blame): string[] | undefined {
  const causes = causesOfShutting(registry, gate, state)?.filter(
    (key) => valueOf(state.get(key)) !== null,
  );
  if (!causes?.some(isHostFact)) return causes;
  // In `CI && !KEY` the fault is the key's. A fact about the host is one only if CI sets it, and
  // that alone shuts the gate.
  const facts = new Map(
    [...state].filter(([key, { state }]) => isHostFact(key) && state === "set"),
  );
  const alone = causesOfShutting(registry, gate, facts) ?? [];
  return causes.filter((key) => !isHostFact(key) || (facts.has(key) && alone.includes(key)));
}

function causesOfShutting(
  registry: Registry,
  { file, gate }: EnvGate,
  state: Blame,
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
  return supply.state === "set" ? (supply.value ?? null) : undefined;
}
