import type { ProgramCall, TestRun } from "../launch.js";
import { readPnpm } from "../pnpm.js";
import { type RunReader, testRun } from "../test-runs.js";
import type { Tool } from "../types.js";
import { vitestSelection } from "./selection.js";

const READER: RunReader = {
  runner: "vitest",
  grammar: {
    valued:
      /^(?:[rct]|root|config\w*|testnamepattern|\w*dir|reporter|outputfile|mode|browser|pool|execargv|m..workers|environment|shard|changed|\w+timeout|bail|retry|diff|exclude|project|workspace|maxconcurrency|\w+threshold|tagsfilter|vmmemorylimit|(?!.*\.(?:enabled|headless|only|all|clean|shuffle|concurrent|ui|isolate|single\w+|100)$)(?!no)\w+\..+)$/,
    stopsAtDashes: true,
  },
  select: vitestSelection,
};

export const vitest: Tool = {
  name: "Vitest",
  keys: { sets: "VITEST VITEST_MODE VITEST_POOL_ID VITEST_WORKER_ID", reads: "VITEST_*" },
  programs: {
    vitest: readVitest,
    // Vite+ has Vitest built in, and runs scripts as pnpm does.
    vp(call) {
      const [verb, ...args] = call.args;
      if (verb?.value === "test") return readVitest({ ...call, args });
      return /^(?:run|exec)$/.test(verb?.value ?? "") ? readPnpm(call) : undefined;
    },
  },
  tests: {
    runner: "vitest",
    configs: /^vite(?:st)?(?:[.-][\w.-]+)?\.(?:config|workspace|shared)(?:\.[\w-]+)*\.\w+$/,
    title: "Vitest",
    packages: ["vitest", "vite-plus"],
    withConfig: "vitest run --config",
    library: "vitest/node",
    hasGlobals: true,
    envFiles: {
      names: [".env", ".env.local", ".env.test", ".env.test.local"],
      prefix: "VITE_",
      widenedBy: ["dotenv", "envPrefix", "envDir", "--mode"],
    },
  },
};

function readVitest(call: ProgramCall): TestRun[] {
  const at = call.args.findIndex(({ value }) =>
    /^(?:run|watch|dev|related|list|init|bench|typecheck)$/.test(value),
  );
  const verb = call.args[at]?.value;
  if (verb === undefined) return testRun(call, READER);
  if (/^(?:list|init|bench|typecheck)$/.test(verb) && at === 0) return [];
  // Its operands are source files, and any test may import one.
  if (verb === "related") return testRun(call, READER, []);
  const isValue = !/^(?:run|watch)$/.test(verb) && at > 0;
  return testRun(call, READER, isValue ? call.args : call.args.toSpliced(at, 1));
}
