import { type RunReader, testRun } from "../test-runs.js";
import { sameFor, type Tool } from "../types.js";
import { mochaSelection } from "./selection.js";

const READER: RunReader = {
  runner: "mocha",
  grammar: {
    valued:
      /^(?:[jstuROnrfg]|jobs|globals?|retries|slow|timeouts?|ui|reporter\w*|config|nodeoption|package|extension|file|ignore|exclude|spec|require|import|loader|compilers|opts|project|watch\w+|f?grep)$/,
  },
  select: mochaSelection,
};

export const mocha: Tool = {
  name: "Mocha",
  keys: { reads: "MOCHA_*" },
  programs: {
    ...sameFor("mocha _mocha", (call) => testRun(call, READER)),
    // Its `-p` names a tsconfig.
    "ts-mocha": (call) =>
      testRun(
        call,
        READER,
        call.args.map((word) => (word.value === "-p" ? { ...word, value: "--project" } : word)),
      ),
  },
  tests: {
    runner: "mocha",
    title: "Mocha",
    packages: ["mocha"],
    withConfig: "mocha --config",
    configs: /^\.mocharc\.\w+$/,
    library: "mocha",
    hasGlobals: true,
  },
};
