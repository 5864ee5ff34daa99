import { childModule } from "../supervisor.js";
import { coldSession, knownOptions, runnerEntry } from "./shared.js";
import type { Adapter } from "./types.js";

const text = { type: "string" } as const;
const list = { type: "string", multiple: true } as const;
const OPTIONS = {
  config: { ...text, short: "c" },
  ...{ rootDir: text, env: text, testEnvironment: text, preset: text },
  ...{ globalSetup: text, globalTeardown: text },
  ...{ projects: list, roots: list, setupFiles: list, setupFilesAfterEnv: list },
  ...{ testMatch: list, testRegex: list },
};

export const jest: Adapter = ({ folder, env, args }, supervisor) =>
  coldSession(supervisor, (plan, planFile) => {
    const entry = runnerEntry("jest", folder, plan.testFile);
    const options = JSON.stringify(knownOptions(args, OPTIONS));
    return { args: [childModule("jest-main"), planFile, entry, options], folder, env };
  });
