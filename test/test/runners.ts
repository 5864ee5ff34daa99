import path from "node:path";
import { CHECKOUT } from "../support/project.js";

const bin = (file) => path.join(CHECKOUT, "node_modules", file);
const JEST = [bin("jest/bin/jest.js"), "--runInBand", "--testTimeout=60000"];
const MOCHA = [bin("mocha/bin/mocha.js"), "*.test.cjs", "--timeout=120000"];

export const LINKS = ["eslint-plugin-livegate", "vitest", "@playwright/test"];
export const JEST_ENVIRONMENT = "eslint-plugin-livegate/jest-environment";

/**
 * How to write and run a test file in each runner. `opening` starts a test's function, in which
 * `context` is the gate's first argument. The commands write `reports`.
 */
export const RUNNERS = {
  vitest: {
    file: "journey.test.mjs",
    header: 'import { describe, test } from "vitest";',
    opening: "async (t) =>",
    context: "t",
    config: {},
    commands: [
      [
        ...[
          bin("vitest/vitest.mjs"),
          "run",
          "--testTimeout=60000",
          "--reporter=junit",
          "--reporter=json",
        ],
        ...["--outputFile.junit=report.xml", "--outputFile.json=report.json"],
      ],
    ],
    reports: ["report.xml", "report.json"],
  },
  jest: {
    file: "journey.test.cjs",
    header: "",
    opening: "async () =>",
    context: "test",
    config: {
      "jest.config.json": JSON.stringify({
        testEnvironment: JEST_ENVIRONMENT,
        transform: {},
        cacheDirectory: "node_modules/.cache",
      }),
    },
    commands: [[...JEST, "--json", "--outputFile=report.json"]],
    reports: ["report.json"],
  },
  mocha: {
    file: "journey.test.cjs",
    header: "const test = it;",
    opening: "async function ()",
    context: "this",
    config: {},
    commands: [
      [...MOCHA, "-R", "xunit", "-O", "output=report.xml"],
      [...MOCHA, "-R", "json", "-O", "output=report.json"],
    ],
    reports: ["report.xml", "report.json"],
  },
  "node:test": {
    file: "journey.test.mjs",
    header: 'import { describe, test } from "node:test";',
    opening: "async (t) =>",
    context: "t",
    config: {},
    commands: [["--test", "--test-reporter=junit", "--test-reporter-destination=report.xml"]],
    reports: ["report.xml"],
  },
  playwright: {
    file: "journey.test.mjs",
    header: 'import { test } from "@playwright/test"; const { describe } = test;',
    opening: "async () =>",
    context: "test",
    config: {
      "playwright.config.mjs": `export default { workers: 1, reporter: [
        ["junit", { outputFile: "report.xml" }], ["json", { outputFile: "report.json" }],
      ] };`,
    },
    commands: [[bin("@playwright/test/cli.js"), "test"]],
    reports: ["report.xml", "report.json"],
  },
};
