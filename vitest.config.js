import { defineConfig } from "vitest/config";

// These need more than `npm ci` gives: the network, outside programs or real editors.
const SEPARATE = ["install", "oracles", "editors"];
const conditions = ["livegate-source", "node"];
const project = (name, include, { exclude = [], ...more } = {}) => ({
  extends: true,
  test: {
    name,
    include: [include],
    exclude: ["**/fixtures/**", "**/node_modules/**", ...exclude],
    ...more,
  },
});

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    // Only a hang should meet this limit: many tests start real runners.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    projects: [
      project("main", "test/**/*.test.ts", {
        exclude: SEPARATE.map((name) => `test/${name}/**`),
        globalSetup: "test/support/python.ts",
      }),
      ...SEPARATE.map((name) => project(name, `test/${name}/**/*.test.ts`)),
    ],
  },
});
