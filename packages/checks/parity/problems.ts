import type { Registry, Unchecked } from "#registry/types";

export function parityProblems(registry: Registry): Unchecked[] {
  return registry.memo(() => []);
}
