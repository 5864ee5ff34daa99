import os from "node:os";
import { defineConfig } from "vitest/config";

/** Each is slow, or needs more than `npm ci` gives: the network, outside programs or real editors. */
const SLOW = {
  runners: [
    "test/{guards,refusals,pytest}/**/*.test.ts",
    "test/test/{journeys,runner-details}.test.ts",
    "test/skips/real-reports.test.ts",
  ],
  server: ["test/server/**/*.test.ts"],
  oracles: ["test/oracles/**/*.test.ts"],
  install: ["test/install/**/*.test.ts"],
  editors: ["test/editors/**/*.test.ts"],
};
/** They replace a module, so they cannot share the loaded source as the other quick tests do. */
const MOCKING = ["test/model/project.test.ts", "test/own-guards.test.ts"];
const conditions = ["livegate-source", "node"];
const project = (name, include, { exclude = [], ...more } = {}) => ({
  extends: true,
  test: { name, include, exclude: ["**/fixtures/**", "**/node_modules/**", ...exclude], ...more },
});

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    // Only a hang should meet this limit: many tests start real runners.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    // Vitest would leave a core idle, which of two is half.
    maxWorkers: os.availableParallelism(),
    projects: [
      project("main", ["test/**/*.test.ts"], {
        exclude: [...Object.values(SLOW).flat(), ...MOCKING],
        isolate: false,
      }),
      project("main-mocking", MOCKING),
      ...Object.entries(SLOW).map(([name, include]) =>
        project(name, include, name === "runners" ? { globalSetup: "test/support/python.ts" } : {}),
      ),
    ],
  },
});
