// What is wrong with the gates of one file, before `gates.optIn` excuses any of it.
import type { Condition, Gate } from "#languages/javascript/gates/types";
import { Evaluator } from "#model/evaluate/evaluator";
import type { Registry } from "#model/registry";
import { textOf } from "#model/texts";
import { isHostFact } from "#tools/keys";
import { type Closure, findClosures } from "./never-runs.js";
import { describeTestFile } from "./test-file.js";
import { findOtherProcess, type OtherProcess } from "./wrong-process.js";

/** One for each key of a file. With neither fault, it is there because all gates are reported. */
export interface GateFault {
  key: string;
  condition: Condition;
  closure?: Closure;
  otherProcess?: OtherProcess;
}

interface KeyedGate {
  gate: Gate;
  /** Each key that the gate depends on, with the first condition that reads it. */
  keys: Map<string, Condition>;
}

export function gateFaultsIn(registry: Registry, file: string): readonly GateFault[] {
  return registry.hasMark(file, "gate") ? registry.memo(findFaults, file) : [];
}

function findFaults(registry: Registry, file: string): GateFault[] {
  const facts = registry.facts(file).script?.gates;
  if (!facts || facts.gates.length === 0) return [];
  // With every variable unknown, no branch is cut short and a value's causes are all its keys.
  const evaluator = new Evaluator(registry, () => null);
  const gates = distinctGates(registry, file, facts.gates)
    .map((gate) => withKeys(evaluator, file, gate))
    .filter(({ keys }) => keys.size > 0);
  if (gates.length === 0) return [];
  const gateReads = new Set(evaluator.reads);
  const handedOn = new Set(
    facts.handedOn?.flatMap((value) => evaluator.evaluate(file, value).causes),
  );
  const test = describeTestFile(registry, file, facts.gates);

  const faults = new Map<string, GateFault>();
  for (const { gate, keys } of gates) {
    const isSettled = [...keys.keys()].every((key) => faults.get(key)?.closure);
    const closures = isSettled ? undefined : findClosures(registry, test, gate, [...keys.keys()]);
    for (const [key, condition] of keys) {
      const [earlier, closure] = [faults.get(key), closures?.get(key)];
      if (!earlier || (closure && !earlier.closure)) faults.set(key, { key, condition, closure });
    }
  }
  return [...faults.values()].flatMap((fault) => {
    const { key, closure } = fault;
    if (isHostFact(key)) return closure ? [fault] : [];
    const otherProcess = handedOn.has(key)
      ? undefined
      : findOtherProcess(registry, test, key, gateReads);
    const isReported = closure ?? otherProcess ?? registry.config.gates.report === "all";
    return isReported ? [{ ...fault, otherProcess }] : [];
  });
}

/** A file often repeats one condition for each of its tests. */
function distinctGates(registry: Registry, file: string, gates: readonly Gate[]): Gate[] {
  const text = textOf(registry, file);
  const seen = new Set<string>();
  return gates.filter((gate) => {
    const identity = JSON.stringify(gate, (name, value: unknown) => {
      const { kind, start, end } = (value ?? {}) as { kind?: string; start?: number; end?: number };
      if (kind !== undefined && start !== undefined) return `${kind}:${text.slice(start, end)}`;
      return /^(?:at|start|end|line)$/.test(name) ? undefined : value;
    });
    return !seen.has(identity) && seen.add(identity);
  });
}

function withKeys(evaluator: Evaluator, file: string, gate: Gate): KeyedGate {
  const keys = new Map<string, Condition>();
  for (const condition of gate.conditions) {
    for (const key of evaluator.evaluate(file, condition.expression).causes) {
      if (!keys.has(key)) keys.set(key, condition);
    }
  }
  return { gate, keys };
}
