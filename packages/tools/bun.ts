import { withDefaults } from "./environment.js";
import { envFilesOf } from "./launch.js";
import { readOptions } from "./options.js";
import { readPnpm } from "./pnpm.js";
import { testRun } from "./test-runs.js";
import type { Tool } from "./types.js";

export const bun: Tool = {
  name: "Bun",
  keys: { reads: "BUN_*" },
  programs: {
    bun(call) {
      const named = readOptions(call.args, ["--env-file"]).values("--env-file");
      const [verb, ...rest] = readOptions(call.args, ["--env-file"], 1).rest;
      const isTest = verb?.value === "test";
      const files = named.length > 0 ? named : [".env", isTest ? ".env.test" : ".env.local"];
      const environment =
        call.cwd === undefined
          ? call.environment
          : withDefaults(call.environment, envFilesOf(call, files, named.length === 0), !isTest);
      return (isTest ? testRun(call, "bun", rest) : readPnpm(call)).map((launch) => ({
        ...launch,
        environment,
      }));
    },
    bunx: ({ args }) => [{ kind: "command", words: readOptions(args, [], 1).rest }],
  },
  tests: {
    runner: "bun",
    configs: /^bunfig\.toml$/,
    hasGlobals: true,
    alsoRuns: ["vitest", "jest", "mocha", "node"],
  },
};
