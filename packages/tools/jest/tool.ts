import { testRun } from "../test-runs.js";
import { sameFor, type Tool } from "../types.js";

export const jest: Tool = {
  name: "Jest",
  keys: { sets: "JEST_WORKER_ID", reads: "JEST_*" },
  programs: {
    jest: (call) => testRun(call, "jest"),
    ...sameFor("react-scripts craco", (call) =>
      call.args[0]?.value === "test"
        ? testRun(call, "jest", call.args.slice(1)).map((run) => ({ ...run, isBare: true }))
        : undefined,
    ),
  },
  tests: {
    runner: "jest",
    configs: /^jest(?:[\w.-]*\.(?:config|preset|env)(?:\.[\w-]+)*\.\w+|[\w.-]*\.json)$/,
    library: "jest",
    hasGlobals: true,
  },
};
