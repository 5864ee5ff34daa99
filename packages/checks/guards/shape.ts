import { distinct } from "#support/collections";
import type { Check } from "../types.js";
import { declarationsIn } from "./declarations.js";
import type { Fault } from "./messages.js";

export const findGuardFaults: Check<Fault> = (registry, file) => {
  const faults = declarationsIn(registry, file).flatMap(({ faults, targetFiles }) =>
    faults.map((fault) => ({ ...fault, otherFiles: targetFiles })),
  );
  // Declarations that share a constant share its faults.
  return distinct(faults);
};
