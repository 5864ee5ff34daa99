import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { comparisonsOf } from "./compare.js";

/** What kept a group from being compared in full. Each is also an `unchecked` finding. */
export function parityProblems(registry: Registry): Unchecked[] {
  const { file } = registry.config;
  if (file === undefined) return [];
  return comparisonsOf(registry).flatMap(({ problems }) =>
    problems.map(({ reason }) => ({ file, reason })),
  );
}
