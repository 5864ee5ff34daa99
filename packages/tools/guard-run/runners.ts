/** The test runners under which a guard can be checked. */
export const GUARD_RUNNERS = ["vitest", "jest", "node", "pytest"] as const;
export type GuardRunner = (typeof GUARD_RUNNERS)[number];

export function isGuardRunner(runner: string | undefined): runner is GuardRunner {
  return GUARD_RUNNERS.some((name) => name === runner);
}
