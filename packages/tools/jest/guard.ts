import { childModule, coldSession, knownOptions, runnerEntry } from "../guard-run/session.js";
import type { GuardAdapter, Launcher, RunnerSession, Setup } from "../guard-run/types.js";

const text = { type: "string" } as const;
const list = { type: "string", multiple: true } as const;
const OPTIONS = {
  config: { ...text, short: "c" },
  ...{ rootDir: text, env: text, testEnvironment: text, preset: text },
  ...{ globalSetup: text, globalTeardown: text },
  ...{ projects: list, roots: list, setupFiles: list, setupFilesAfterEnv: list },
  ...{ testMatch: list, testRegex: list },
};

export const jestGuards: GuardAdapter = {
  open,
  isolation: "modules",
  timeoutMessage: /Exceeded timeout of/,
  workerVariables: ["JEST_WORKER_ID"],
};

function open({ folder, env, args }: Setup, launcher: Launcher): RunnerSession {
  return coldSession(launcher, (plan, planFile) => {
    const entry = runnerEntry("jest", folder, plan.testFiles);
    const options = JSON.stringify(knownOptions(args, OPTIONS));
    return { args: [childModule("tools/jest/guard-main"), planFile, entry, options], folder, env };
  });
}
