import path from "node:path";
import { pathMatcher } from "#support/globs";
import { literalSetting, propertiesNamed } from "../setup.js";
import { configOfRun, testRun } from "../test-runs.js";
import type { Tool } from "../types.js";

export const vitest: Tool = {
  name: "Vitest",
  keys: { sets: "VITEST VITEST_MODE VITEST_POOL_ID VITEST_WORKER_ID", reads: "VITEST_*" },
  programs: {
    vitest(call) {
      const [verb, ...rest] = call.args;
      if (/^(?:list|init|bench)$/.test(verb?.value ?? "")) return [];
      if (verb?.value === "related") return testRun(call, "vitest", []);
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
    selection(repository, run) {
      const config = configOfRun(repository, run, "vitest.config");
      const include = literalSetting(config, "include", "test");
      // Each of these brings more files in, or moves the folder that the patterns start from.
      const isChanged =
        propertiesNamed(config, "projects", "workspace", "root", "dir", "includeSource").length >
          0 || config?.identifiers("mergeConfig").length !== 0;
      if (!include || isChanged) return undefined;
      return pathMatcher(
        include.map((pattern) =>
          pattern.startsWith("!") ? pattern : path.posix.join(run.cwd ?? "", pattern),
        ),
      );
    },
    library: "vitest/node",
    hasGlobals: true,
    envFiles: {
      names: [".env", ".env.local", ".env.test", ".env.test.local"],
      prefix: "VITE_",
      widenedBy: ["dotenv", "envPrefix", "envDir", "--mode"],
    },
  },
};
