import { isField, keysOf } from "#model/keys/keys";
import { usageOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { at, type KeyPlace } from "#sources/facts";
import { externalEntryFor } from "../exceptions/tables.js";
import { type Check, type Finding, ROLE_VERBS } from "../types.js";
import { judgeFeed, judgeField } from "./fields.js";
import { judgeGiven } from "./given.js";
import { judgeRead } from "./read.js";
import { misspeltStringsIn, type SuspectString, tokenRunsIn } from "./strings.js";
import { type Drift, driftOf, type Verdict } from "./verdict.js";

export interface DriftFinding extends Finding<Drift["kind"] | "lookalike" | "tokenRun"> {
  key: string;
  /** The right key. */
  twin: string;
}

export const findDriftedKeys: Check<DriftFinding> = (registry, file) =>
  driftsIn(registry, file).filter(({ key }) => !externalEntryFor(registry, key));

/** With those that `keys.external` excuses. */
export function driftsIn(registry: Registry, file: string): DriftFinding[] {
  const isScript = registry.hasMark(file, "script");
  if (!isScript && !registry.hasMark(file, "format")) return [];
  const found = new Map<number, DriftFinding>();
  const add = (messageId: DriftFinding["messageId"], suspect: SuspectString): void => {
    if (!found.has(suspect.start))
      found.set(suspect.start, findingOf(registry, file, messageId, suspect));
  };
  for (const place of keysOf(registry).inFile(file)) {
    const drift = place.through === undefined && driftOf(verdictAt(registry, place));
    if (drift) add(drift.kind, { ...place, twin: drift.twin });
  }
  if (isScript) {
    for (const suspect of misspeltStringsIn(registry, file)) add("lookalike", suspect);
    for (const suspect of tokenRunsIn(registry, file)) add("tokenRun", suspect);
  }
  return [...found.values()];
}

export function verdictAt(registry: Registry, place: KeyPlace): Verdict {
  const { reads, gives, declarations } = usageOf(registry, place.key);
  if (isField(place)) return judgeField(registry, place);
  if (place.feeds === place.key) {
    const field = declarations.find(isField);
    return field && judgeField(registry, field);
  }
  if (reads.includes(place))
    return (
      (place.feeds === undefined ? undefined : judgeFeed(registry, place)) ??
      judgeRead(registry, place)
    );
  if (place.via !== "constant" && place.role !== "read") return judgeGiven(registry, place);
  // A constant, or a test's read that puts the key back, is as wrong as the line that sets it.
  const setter = gives.find(({ file, through }) =>
    place.role === "read" ? file === place.file : through,
  );
  return setter && judgeGiven(registry, setter);
}

export function hasDrifted(registry: Registry, key: string): boolean {
  return keysOf(registry)
    .placesOf(key)
    .some((place) => driftOf(verdictAt(registry, place)));
}

function findingOf(
  registry: Registry,
  file: string,
  messageId: DriftFinding["messageId"],
  { key, start, end, twin }: SuspectString,
): DriftFinding {
  const keys = keysOf(registry);
  const [constant] = keys.constantsOf(twin.key);
  const place = constant ?? twin;
  const verb = ROLE_VERBS[place.role];
  return {
    key,
    start,
    end,
    twin: twin.key,
    messageId,
    data: {
      key,
      twin: twin.key,
      where: `${verb}${constant ? ` as ${constant.name}` : ""} at ${at(place)}`,
      cure:
        constant && registry.hasMark(file, "script") ? `Use ${constant.name}` : `Write ${twin.key}`,
    },
    related: [{ ...place, label: `${twin.key} is ${verb} here` }],
    otherFiles: keys.placesOf(twin.key).map((each) => each.file),
  };
}
