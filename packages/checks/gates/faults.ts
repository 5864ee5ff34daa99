// What is wrong with the gates of one file, before `gates.optIn` excuses any of it.
import { type EnvGate, gatesIn } from "#model/gates/gates";
import { type Instance, separateInstance } from "#model/gates/instances";
import type { Registry } from "#model/registry";
import { firstOf } from "#support/collections";
import { isHostFact } from "#tools/keys";
import { ciRunsOf, type Dormancy, dormancyOf, type ShutRun } from "./dormant.js";
import { hollowRun } from "./hollow.js";
import { type Mishap, mishapsIn } from "./meant-to-open.js";

/** `keys` are those at fault. */
export type GateFault = { gate: EnvGate; keys: readonly string[] } & (
  | { kind: "meantToOpen"; run: ShutRun["run"]; mishap: Mishap }
  | { kind: "hollow"; run: ShutRun["run"] }
  | { kind: "wrongProcess"; instance: Instance }
  | { kind: "dormant"; dormancy: Dormancy; instance?: Instance }
  | { kind: "any" }
);

export function gateFaultsIn(registry: Registry, file: string): readonly GateFault[] {
  return registry.hasMark(file, "gate") ? registry.memo(findFaults, file) : [];
}

function findFaults(registry: Registry, file: string): GateFault[] {
  return gatesIn(registry, file).gates.flatMap((gate) => faultOf(registry, gate) ?? []);
}

function faultOf(registry: Registry, gate: EnvGate): GateFault | undefined {
  const { report } = registry.config.gates;
  const ciRuns = ciRunsOf(registry, gate.file);
  // Only a job can contradict a gate, and following every script takes time.
  const dormancy =
    ciRuns.length > 0 || report !== "suspect" ? dormancyOf(registry, gate) : undefined;
  for (const shut of dormancy?.runs ?? []) {
    const mishaps = mishapsIn(registry, gate, shut);
    if (mishaps[0])
      return {
        kind: "meantToOpen",
        gate,
        keys: mishaps.map(({ key }) => key),
        run: shut.run,
        mishap: mishaps[0],
      };
  }
  const keys = [...gate.keys.keys()].filter((key) => !isHostFact(key));
  const instance = firstOf(keys, (key) =>
    separateInstance(registry, gate.file, key, ciRuns, report === "suspect"),
  );
  if (dormancy && report !== "suspect")
    return { kind: "dormant", gate, keys: dormancy.keys, dormancy, instance };
  if (instance) return { kind: "wrongProcess", gate, keys: [instance.read.key], instance };
  const hollow = hollowRun(registry, gate, dormancy !== undefined);
  if (hollow) return { kind: "hollow", gate, keys: [...hollow.blame.keys()], run: hollow.run };
  return report === "all" && keys.length > 0 ? { kind: "any", gate, keys } : undefined;
}
