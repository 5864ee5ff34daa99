/** `module#path`, resolved like an import, or an imported function. */
export type GuardTarget = string | ((...args: never) => unknown);

/** With neither option, one generated variant must fail the test, which proves little. */
export interface GuardOptions {
  /** Each defect, on its own, must fail the test. `correct` occurs exactly once in the function. */
  replace?: readonly (readonly [correct: string, defective: string])[];
  /** Each of these variants must fail the test. `livegate guards --list-variants` gives the ids. */
  mustKill?: readonly string[];
}

/**
 * Declares what a test guards, so that `livegate guards` can break that function and see the test
 * fail. It returns the very function that it was given, so an ordinary run is unchanged.
 */
// `F` has no constraint, since one would hide the runner's own type of the body, and its fixtures.
export function guards<F>(target: GuardTarget, body: F): F;
export function guards<F>(target: GuardTarget, options: GuardOptions, body: F): F;
export function guards(_target: GuardTarget, ...rest: unknown[]): unknown {
  const body = rest[rest.length - 1];
  // Runners take a test without a body for a "todo", and stay green.
  if (typeof body !== "function") {
    throw new TypeError(
      "guards(target, options?, body) needs the test's body as its last argument.",
    );
  }
  return body;
}
