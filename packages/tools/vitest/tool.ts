import { testRun } from "../test-runs.js";
import type { Tool } from "../types.js";

export const vitest: Tool = {
  name: "Vitest",
  keys: { sets: "VITEST VITEST_MODE VITEST_POOL_ID VITEST_WORKER_ID", reads: "VITEST_*" },
  programs: {
    vitest(call) {
      const [verb, ...rest] = call.args;
      if (/^(?:list|init|bench)$/.test(verb?.value ?? "")) return [];
      return testRun(
        call,
        "vitest",
        /^(?:run|watch|dev)$/.test(verb?.value ?? "") ? rest : call.args,
      );
    },
  },
  tests: {
    runner: "vitest",
    configs: /^vite(?:st)?(?:[.-][\w.-]+)?\.(?:config|workspace|shared)(?:\.[\w-]+)*\.\w+$/,
    library: "vitest/node",
    hasGlobals: true,
    envFiles: {
      names: [".env", ".env.local", ".env.test", ".env.test.local"],
      prefix: "VITE_",
      widenedBy: ["dotenv", "envPrefix", "envDir"],
    },
  },
};
