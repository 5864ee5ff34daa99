import { listValue, tableValue } from "#languages/facts/config-values";
import { type RunReader, testRun } from "../test-runs.js";
import { sameFor, type Tool } from "../types.js";
import { jestSelection } from "./selection.js";

const READER: RunReader = {
  runner: "jest",
  grammar: {
    valued:
      /^(?:[ctw]|config|\w+directory|changedsince|collectcoveragefrom|coverage(?:threshold|provider)|filter|global\w+|haste|max\w+|modulenamemapper|\w+timeout|outputfile|preset|resolver|rootdir|runner|seed|shard|env|test(?:environment\w*|failureexitcode|namepattern|resultsprocessor|runner|sequencer)|transform|workeridlememorylimit)$/,
    greedy:
      /^(?:\w+patterns|testpathpattern|\w*projects|\w*reporters|module(?:directories|fileextensions|paths)|roots|setupfiles\w*|testmatch|testregex)$/,
  },
  filters: ["testpathpattern", "testpathpatterns"],
  select: jestSelection,
};

const CREATE_REACT_APP: RunReader = {
  ...READER,
  select: (line, context) =>
    jestSelection(line, context, tableValue({ roots: listValue(["<rootDir>/src"]) })),
};

export const jest: Tool = {
  name: "Jest",
  keys: { sets: "JEST_WORKER_ID", reads: "JEST_*" },
  programs: {
    jest: (call) => testRun(call, READER),
    ...sameFor("react-scripts craco", (call) =>
      call.args[0]?.value === "test"
        ? testRun(call, CREATE_REACT_APP, call.args.slice(1)).map((run) => ({
            ...run,
            isBare: true,
          }))
        : undefined,
    ),
  },
  tests: {
    runner: "jest",
    title: "Jest",
    packages: ["jest", "react-scripts"],
    withConfig: "jest --config",
    configs: /^jest(?:[\w.-]*\.(?:config|preset|env)(?:\.[\w-]+)*\.\w+|[\w.-]*\.json)$/,
    library: "jest",
    hasGlobals: true,
  },
};
