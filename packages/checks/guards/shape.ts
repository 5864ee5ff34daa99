import type { FaultId } from "#languages/guards/faults";
import { declarationsIn } from "#model/guards/declarations";
import { groupBy } from "#support/collections";
import type { Check, Finding } from "../types.js";

export const findGuardFaults: Check<Finding<FaultId>> = (registry, file) => {
  const declared = declarationsIn(registry, file).flatMap(({ faults, targetFiles }) =>
    faults.map((fault) => ({ fault, targetFiles })),
  );
  // Declarations that share a constant share its faults.
  return [...groupBy(declared, ({ fault }) => JSON.stringify(fault)).values()].flatMap((same) => {
    const otherFiles = same.flatMap(({ targetFiles }) => targetFiles);
    return same[0] ? { ...same[0].fault, otherFiles } : [];
  });
};
