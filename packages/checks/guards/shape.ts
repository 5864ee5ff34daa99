import { groupBy } from "#support/collections";
import type { Check } from "../types.js";
import { declarationsIn } from "./declarations.js";
import type { Fault } from "./messages.js";

export const findGuardFaults: Check<Fault> = (registry, file) => {
  const declared = declarationsIn(registry, file).flatMap(({ faults, targetFiles }) =>
    faults.map((fault) => ({ fault, targetFiles })),
  );
  // Declarations that share a constant share its faults.
  return [...groupBy(declared, ({ fault }) => JSON.stringify(fault)).values()].flatMap((same) => {
    const otherFiles = same.flatMap(({ targetFiles }) => targetFiles);
    return same[0] ? { ...same[0].fault, otherFiles } : [];
  });
};
