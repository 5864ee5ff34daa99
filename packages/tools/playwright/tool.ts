import { testRun } from "../test-runs.js";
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
    drivesBrowser: true,
    serverSetting: "webServer",
  },
};
