import { jestGuards } from "../jest/guard.js";
import { nodeGuards } from "../node/guard.js";
import { pytestGuards } from "../pytest/guard.js";
import { vitestGuards } from "../vitest/guard.js";
import type { GuardRunner } from "./runners.js";
import type { GuardAdapter } from "./types.js";

export const GUARD_ADAPTERS: Record<GuardRunner, GuardAdapter> = {
  vitest: vitestGuards,
  jest: jestGuards,
  node: nodeGuards,
  pytest: pytestGuards,
};

export function isRunnerTimeout(message: string): boolean {
  const [line = ""] = message.split("\n");
  return Object.values(GUARD_ADAPTERS).some(({ timeoutMessage }) => timeoutMessage.test(line));
}

/** The command may itself be run by a test, under any runner. */
export function isRunnerVariable(name: string): boolean {
  return Object.values(GUARD_ADAPTERS).some(({ workerVariables }) =>
    workerVariables.includes(name),
  );
}
