import { testRun } from "./test-runs.js";
import type { Tool } from "./types.js";

export const cypress: Tool = {
  name: "Cypress",
  keys: { reads: "CYPRESS_*" },
  programs: {
    cypress: (call) =>
      call.args[0]?.value === "run" ? testRun(call, "cypress", call.args.slice(1)) : [],
  },
  tests: {
    runner: "cypress",
    configs: /^cypress[\w.-]*\.(?:config|env)\.\w+$/,
    files: /\.cy\.[^/]+$|(?:^|\/)cypress\//,
    library: "cypress",
    hasGlobals: true,
    drivesBrowser: true,
    keyPrefix: "CYPRESS_",
  },
};
