import { isWithin, pathFrom } from "#support/paths";
import { literalSetting } from "../setup.js";
import { configOfRun, testRun } from "../test-runs.js";
import type { Tool } from "../types.js";

export const playwright: Tool = {
  name: "Playwright",
  keys: { sets: "TEST_WORKER_INDEX TEST_PARALLEL_INDEX PWDEBUG", reads: "PLAYWRIGHT_* PW_*" },
  programs: {
    playwright: (call) =>
      call.args[0]?.value === "test" ? testRun(call, "playwright", call.args.slice(1)) : [],
  },
  tests: {
    runner: "playwright",
    configs: /^playwright[\w.-]*\.config(?:\.[\w-]+)*\.\w+$/,
    selection(repository, run) {
      const config = configOfRun(repository, run, "playwright.config");
      const [folder] = literalSetting(config, "testDir") ?? [];
      if (!config || folder === undefined) return undefined;
      return (file) => isWithin(pathFrom(config.file, folder).replace(/^\.$/, ""), file);
    },
    drivesBrowser: true,
    serverSetting: "webServer",
  },
};
