import { type RunReader, testRun } from "../test-runs.js";
import type { Tool } from "../types.js";
import { playwrightSelection } from "./selection.js";

const READER: RunReader = {
  runner: "playwright",
  grammar: {
    valued:
      /^(?:[cgGj]|config|browser|grep\w*|\w*timeout|workers|maxfailures|onlychanged|output|repeateach|\w*reporter|retries|shard|testlist\w*|trace|tsconfig|uihost|uiport|updatesourcemethod)$/,
    greedy: /^project$/,
  },
  select: playwrightSelection,
};

export const playwright: Tool = {
  name: "Playwright",
  keys: { sets: "TEST_WORKER_INDEX TEST_PARALLEL_INDEX PWDEBUG", reads: "PLAYWRIGHT_* PW_*" },
  programs: {
    playwright: (call) =>
      call.args[0]?.value === "test" ? testRun(call, READER, call.args.slice(1)) : [],
  },
  tests: {
    runner: "playwright",
    title: "Playwright",
    packages: ["@playwright/test", "playwright"],
    withConfig: "playwright test --config",
    configs: /^playwright[\w.-]*\.config(?:\.[\w-]+)*\.\w+$/,
    drivesBrowser: true,
    serverSetting: "webServer",
  },
};
