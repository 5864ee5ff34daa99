import { testRun } from "../test-runs.js";
import { sameFor, type Tool } from "../types.js";

export const mocha: Tool = {
  name: "Mocha",
  keys: { reads: "MOCHA_*" },
  programs: sameFor("mocha _mocha ts-mocha", (call) => testRun(call, "mocha")),
  tests: { runner: "mocha", configs: /^\.mocharc\.\w+$/, library: "mocha", hasGlobals: true },
};
