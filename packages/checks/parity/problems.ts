import type { Registry, Unchecked } from "#registry/types";
import { comparisonsOf } from "./compare.js";

/** What kept a group from being compared in full. Each is also an `unchecked` finding. */
export function parityProblems(registry: Registry): Unchecked[] {
  const { file } = registry.config;
  if (file === undefined) return [];
  return comparisonsOf(registry).flatMap(({ problems }) =>
    problems.map(({ reason }) => ({ file, reason })),
  );
}
