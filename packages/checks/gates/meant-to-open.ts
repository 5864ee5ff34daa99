// Is a job that runs the test given a gate's key, in a way that does not open the gate?
import { type EnvGate, whyShut } from "#model/gates/gates";
import { environmentAtGate } from "#model/gates/test-environment";
import { keysOf } from "#model/keys/keys";
import { runs } from "#model/processes/code";
import { lineageOf, rootOf, stepOf, withDescendants, withFollowed } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import type { Place } from "#sources/facts";
import { firstOf } from "#support/collections";
import { type Given, isGiven, opened, type Supply, withSettings } from "#tools/environment";
import { isHostFact, knownKey } from "#tools/keys";
import { isSuspected } from "#tools/launch";
import { verdictAt } from "../drift/drifted.js";
import { isSlip, resemblanceOf } from "../drift/resemblance.js";
import { driftOf } from "../drift/verdict.js";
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
  const elsewhere = givenElsewhere(registry, run, key);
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

/** To another step of the job, or to another command of a step or a script. */
function givenElsewhere(registry: Registry, run: Process, key: string): Given | undefined {
  const own = stepOf(run).place;
  const readers = keysOf(registry)
    .takersOf(key)
    .filter(({ file }) => !registry.hasMark(file, "test"));
  return firstOf(withFollowed([rootOf(run)]), (process) => {
    const inherited = process.owner?.environment(key).some(isGiven);
    const given = inherited ? undefined : process.environment(key).find(isGiven);
    // What a step exports, or leaves for later ones, is for nothing in particular.
    if (!given) return inherited ? undefined : process.exports?.(key).find(isGiven);
    const started = withDescendants([process]);
    const isReadBy = (how: (likelihood: unknown) => boolean): boolean =>
      readers.some(({ file }) => started.some((each) => how(runs(registry, each, file))));
    const { file, start } = stepOf(process).place;
    const isItsOwn =
      started.some(runsTestsOrAction) ||
      (knownKey(key)?.isExact && !isReadBy((likelihood) => likelihood === "certain")) ||
      (file === own.file &&
        start > own.start &&
        (readers.some(({ local }) => local) || isReadBy(Boolean)));
    return isItsOwn ? undefined : given;
  });
}

function runsTestsOrAction({ code }: Process): boolean {
  return code?.kind === "unknown"
    ? isSuspected(code.mayTest)
    : code !== undefined && code.kind !== "file";
}

/** A name that nothing reads, and that is nearly the key's or takes the secret of that name. */
function givenByOtherName(registry: Registry, run: Process, key: string): Mishap | undefined {
  const lineage = lineageOf(run);
  const files = new Set(lineage.map(({ place }) => place.file));
  return firstOf(
    [...files].flatMap((file) => keysOf(registry).inFile(file)),
    (place) => {
      const { key: name, role, start } = place;
      if (role !== "supply" || keysOf(registry).takersOf(name).length > 0) return undefined;
      const given = lineage
        .flatMap(({ environment }) => environment(name))
        .filter(isGiven)
        .find((each) => each.place.start === start);
      const isAlike =
        given &&
        (given.from === key ||
          isSlip(resemblanceOf(name, key)) ||
          driftOf(verdictAt(registry, place))?.twin.key === key);
      return isAlike && !knownKey(name)?.isExact
        ? { kind: "otherName", key, given: place, name }
        : undefined;
    },
  );
}
