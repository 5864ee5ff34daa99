import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import type { Offsets } from "#support/offsets";
import { type Check, type Finding, ROLE_VERBS } from "../types.js";
import { tokenRunsIn } from "./token-run.js";
import { type Drift, externalEntryFor, verdictOn } from "./verdict.js";

export interface DriftFinding extends Finding<"neverRead" | "neverSet" | "lookalike" | "tokenRun"> {
  key: string;
  /** The right key. */
  twin: string;
}

const MESSAGE_IDS = { set: "neverRead", read: "neverSet", literal: "lookalike" } as const;

export const findDriftedKeys: Check<DriftFinding> = (registry, file) =>
  driftsIn(registry, file).filter(({ key }) => !externalEntryFor(registry, key));

/** With those that `keys.external` excuses. */
export function driftsIn(registry: Registry, file: string): DriftFinding[] {
  if (!registry.hasMark(file, "script") && !registry.hasMark(file, "format")) return [];
  const keys = keysOf(registry);
  const found = new Map<number, DriftFinding>();
  const add = ({ key, start, end }: Offsets & { key: string }): void => {
    const { drift } = verdictOn(registry, key);
    if (drift) found.set(start, findingOf(registry, file, { key, start, end }, drift));
  };
  for (const place of keys.inFile(file)) if (place.through === undefined) add(place);
  const hasLookalike =
    registry.hasMark(file, "script") &&
    registry.words(file).some((word) => !keys.has(word) && verdictOn(registry, word).drift);
  if (hasLookalike)
    keys
      .literalsIn(file)
      .filter(({ key, kind }) => kind !== "type" && !keys.has(key))
      .forEach(add);

  for (const { text, constant, ...span } of tokenRunsIn(registry, file)) {
    const finding = findingOf(
      registry,
      file,
      { ...span, key: text },
      { side: "literal", twin: constant.key, twinPlace: constant, evidence: "" },
    );
    if (!found.has(span.start)) found.set(span.start, { ...finding, messageId: "tokenRun" });
  }
  return [...found.values()];
}

function findingOf(
  registry: Registry,
  file: string,
  site: Offsets & { key: string },
  { side, twin, twinPlace }: Drift,
): DriftFinding {
  const constant = keysOf(registry).constantsOf(twin)[0];
  const verb = ROLE_VERBS[twinPlace.role];
  return {
    ...site,
    twin,
    messageId: MESSAGE_IDS[side],
    data: {
      key: site.key,
      twin,
      where: `${verb}${constant ? ` as ${constant.name}` : ""} at ${at(twinPlace)}`,
      cure: constant && registry.hasMark(file, "script") ? `Use ${constant.name}` : `Write ${twin}`,
    },
    related: [{ ...twinPlace, label: `${twin} is ${verb} here` }],
    otherFiles: keysOf(registry)
      .placesOf(twin)
      .map((place) => place.file),
  };
}
