// Is a job that runs the test given a gate's key, in a way that does not open the gate?
import { type EnvGate, whyShut } from "#model/gates/gates";
import { environmentAtGate } from "#model/gates/test-environment";
import { keysOf, takesFromEnvironment } from "#model/keys/keys";
import { runs } from "#model/processes/code";
import { lineageOf, rootOf, stepOf, withDescendants, withFollowed } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import type { Place } from "#sources/facts";
import { type Given, isGiven, opened, type Supply, withSettings } from "#tools/environment";
import { isHostFact, knownKey } from "#tools/keys";
import { isSlip, resemblanceOf } from "../drift/resemblance.js";
import type { ShutRun } from "./dormant.js";

const OFF = /^(?:0|false|no|off|none|disabled)?$/i;

/** `given` is the line that was meant to open the gate. */
export type Mishap = { key: string; given: Place } & (
  | { kind: "removed"; by: string; list: Place }
  | { kind: "otherStep" | "otherValue" }
  | { kind: "otherName"; name: string }
);

/** Empty unless mending them all could open the gate. */
export function mishapsIn(registry: Registry, gate: EnvGate, { run, blame }: ShutRun): Mishap[] {
  if (run.code?.kind !== "tests") return [];
  const mishaps = [...blame].flatMap(([key, supply]) =>
    isHostFact(key) ? [] : (mishapOf(registry, gate, run, key, supply) ?? []),
  );
  const mended = opened(environmentAtGate(registry, gate, run), "", undefined, (key) =>
    mishaps.some((each) => each.key === key),
  );
  return whyShut(registry, gate, mended) ? [] : mishaps;
}

function mishapOf(
  registry: Registry,
  gate: EnvGate,
  run: Process,
  key: string,
  supply: Supply,
): Mishap | undefined {
  if (supply.state === "removed")
    return { kind: "removed", key, given: supply.given.place, by: supply.by, list: supply.place };
  if (supply.state === "set") {
    const isTheJobs = run
      .environment(key)
      .some((own) => isGiven(own) && own.place.start === supply.place.start);
    return isTheJobs && isMeantToOpen(registry, gate, run, key, supply)
      ? { kind: "otherValue", key, given: supply.place }
      : undefined;
  }
  const elsewhere = givenToOtherStep(registry, run, key);
  return elsewhere
    ? { kind: "otherStep", key, given: elsewhere.place }
    : givenByOtherName(registry, run, key);
}

/** A value that says "on" to an opt-in, or "off" to an opt-out. */
function isMeantToOpen(
  registry: Registry,
  gate: EnvGate,
  run: Process,
  key: string,
  { value = "" }: Given,
): boolean {
  const without = withSettings(environmentAtGate(registry, gate, run), [
    { key, supply: { state: "unset" } },
  ]);
  const isOptIn = whyShut(registry, gate, without) !== undefined;
  return value !== "" && isOptIn !== OFF.test(value);
}

function givenToOtherStep(registry: Registry, run: Process, key: string): Given | undefined {
  const own = stepOf(run);
  const all = withFollowed([rootOf(run)]);
  const readers = keysOf(registry)
    .placesOf(key)
    .filter((place) => takesFromEnvironment(place) && !registry.hasMark(place.file, "test"));
  for (const step of all.filter((each) => each.kind === "step" && each !== own)) {
    const given = step.environment(key).find(isGiven) ?? step.exports?.(key).find(isGiven);
    if (!given) continue;
    const started = withDescendants([step]);
    // The key is that step's own if it runs tests or an action, or if it comes later and can use it.
    const isFor = ({ code }: Process): boolean =>
      code?.kind === "tests" ||
      code?.kind === "foreign" ||
      (code?.kind === "unknown" && code.mayTest === "likely");
    const isLater = step.place.file === own.place.file && step.place.start > own.place.start;
    const mayUse = (): boolean =>
      readers.some(
        (read) => read.local === true || started.some((each) => runs(registry, each, read.file)),
      );
    if (!started.some(isFor) && !knownKey(key)?.isExact && !(isLater && mayUse())) return given;
  }
  return undefined;
}

/** A name that nothing reads, and that is a slip of the key or takes the secret of that name. */
function givenByOtherName(registry: Registry, run: Process, key: string): Mishap | undefined {
  const keys = keysOf(registry);
  const lineage = lineageOf(run);
  const names = new Set(
    lineage
      .flatMap(({ place }) => keys.inFile(place.file))
      .filter(({ role }) => role === "supply")
      .map((place) => place.key),
  );
  for (const name of names) {
    const given = lineage.flatMap(({ environment }) => environment(name)).find(isGiven);
    const isAlike = given && (given.from === key || isSlip(resemblanceOf(name, key)));
    if (isAlike && !keys.placesOf(name).some(takesFromEnvironment))
      return { kind: "otherName", key, given: given.place, name };
  }
  return undefined;
}
