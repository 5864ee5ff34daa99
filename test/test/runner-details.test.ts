import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parseReport } from "#skips/parse-report";
import { run } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { JEST_ENVIRONMENT, LINKS, RUNNERS } from "./runners.js";

const SHUT = 'needs a key (check "present" failed)';
const GATES = `
  const shut = defineGate({ reason: "needs a key", checks: { present: async () => false } });
  const open = defineGate({ reason: "needs a key", checks: { present: async () => true } });
  const ranOn = () => process.getBuiltinModule("fs").writeFileSync("ran-on", "");`;

async function runFile(name, body, { files = {}, args = [] } = {}) {
  const runner = RUNNERS[name];
  const load = runner.file.endsWith(".cjs")
    ? 'const { defineGate } = require("eslint-plugin-livegate/test");'
    : 'import { defineGate } from "eslint-plugin-livegate/test";';
  const source = [runner.header, load, GATES, body].join("\n");
  const project = createProject(
    { ...runner.config, "package.json": "{}", [runner.file]: source, ...files },
    { link: LINKS },
  );
  const command = [...runner.commands[0], ...args];
  const { status, stderr } = await run(project.root, process.execPath, command);
  expect(fs.existsSync(project.path("ran-on")), "the body ran on").toBe(false);
  const outcomes = (report = runner.reports[0]) =>
    Object.fromEntries(
      parseReport(Buffer.from(project.read(report))).tests.map((result) => [
        result.titles.join(" > "),
        result.reason ?? result.outcome,
      ]),
    );
  return { project, status, stderr, outcomes };
}

describe("Vitest", () => {
  test("skips from fixtures, hooks and concurrent tests", async () => {
    const { status, outcomes } = await runFile(
      "vitest",
      `import { beforeEach } from "vitest";
      test.extend({ page: 1 })("fixtures", async ({ task, page }) => { await shut.skipUnless({ task }); ranOn(); });
      test.concurrent("first", async (t) => { await shut.skipUnless(t); ranOn(); });
      test.concurrent("second", (t) => open.skipUnless(t));
      test("caught", (t) => shut.skipUnless(t).catch(() => {}));
      describe("hook", () => { beforeEach((t) => shut.skipUnless(t)); test("each", ranOn); });`,
    );
    expect(status).toBe(0);
    expect(outcomes()).toEqual({
      fixtures: SHUT,
      first: SHUT,
      second: "ran",
      caught: SHUT,
      "hook > each": SHUT,
    });
  });

  test("the reporter brings the note of a plain skip into both reports", async () => {
    const { outcomes } = await runFile(
      "vitest",
      `test("noted", (t) => t.skip("no GPU"));
      test("conditional", (t) => t.skip(true, "no disk"));
      test("gated", (t) => shut.skipUnless(t));
      test.skip("bare", () => {});`,
      { args: ["--reporter=eslint-plugin-livegate/vitest-reporter"] },
    );
    const expected = { noted: "no GPU", conditional: "no disk", gated: SHUT, bare: "skipped" };
    expect(outcomes("report.xml")).toEqual(expected);
    expect(outcomes("report.json")).toEqual(expected);
  });
});

describe("Jest", () => {
  const configured = (settings) => ({
    "jest.config.json": JSON.stringify({ transform: {}, cacheDirectory: "cache", ...settings }),
  });

  test("skips from hooks and in every kind of test", async () => {
    const { status, outcomes } = await runFile(
      "jest",
      `jest.retryTimes(2);
      test("counted", async () => { expect.assertions(2); await shut.skipUnless(test); ranOn(); });
      test.failing("failing", async () => { await shut.skipUnless(test); ranOn(); });
      test("caught", () => shut.skipUnless(test).catch(() => {}));
      test("open", () => open.skipUnless(test));
      describe("each", () => { beforeEach(() => shut.skipUnless(test)); test("a", ranOn); });
      describe("all", () => {
        beforeAll(() => shut.skipUnless(test));
        test("a", ranOn); test("b", ranOn); test.skip("off", ranOn);
      });`,
    );
    expect(status).toBe(0);
    expect(outcomes()).toEqual({
      counted: SHUT,
      failing: SHUT,
      caught: SHUT,
      open: "ran",
      "each > a": SHUT,
      "all > a": SHUT,
      "all > b": SHUT,
      "all > off": "skipped",
    });
  });

  test("skips the right one of concurrent tests, and hides no other failure", async () => {
    const { status, stderr, outcomes } = await runFile(
      "jest",
      `test.concurrent("first", async () => { await null; await shut.skipUnless(test); ranOn(); });
      test.concurrent("second", () => open.skipUnless(test));
      describe("clean-up", () => {
        afterEach(() => { throw new Error("left a mess"); });
        test("fails", () => shut.skipUnless(test));
      });`,
    );
    expect(status).toBe(1);
    expect(stderr).toContain("left a mess");
    expect(outcomes()).toEqual({ first: SHUT, second: "ran", "clean-up > fails": "ran" });
  });

  test("keeps a skipped test's snapshots when they are updated", async () => {
    const file = "__snapshots__/journey.test.cjs.snap";
    const snapshot =
      "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`a b 1`] = `1`;\n";
    const { project, status } = await runFile(
      "jest",
      `describe("a", () => { test("b", async () => { await shut.skipUnless(test); expect(1).toMatchSnapshot(); }); });`,
      { files: { [file]: snapshot }, args: ["-u"] },
    );
    expect(status).toBe(0);
    expect(project.read(file)).toBe(snapshot);
  });

  test("fails, naming the environment, only when it has to skip without it", async () => {
    const { project } = await runFile(
      "jest",
      `test("shut", async () => { await shut.skipUnless(test); ranOn(); });
      test("open", () => open.skipUnless(test));`,
      { files: configured({}) },
    );
    expect(JSON.parse(project.read("report.json")).testResults[0].assertionResults).toMatchObject([
      { status: "failed", failureMessages: [expect.stringContaining(JEST_ENVIRONMENT)] },
      { status: "passed" },
    ]);
  });

  test("withGates keeps what another environment does", async () => {
    const environment = `
      const { createRequire } = require("node:module");
      const { withGates } = require("${JEST_ENVIRONMENT}");
      const { TestEnvironment } = createRequire(process.argv[1])("jest-environment-node");
      module.exports = withGates(class extends TestEnvironment {
        handleTestEvent(event) { if (event.name === "test_start") this.global.started = event.test.name; }
      });`;
    const { status, outcomes } = await runFile(
      "jest",
      `test("own", () => { expect(started).toBe("own"); });
      test("shut", async () => { await shut.skipUnless(test); ranOn(); });`,
      { files: { ...configured({ testEnvironment: "./own.cjs" }), "own.cjs": environment } },
    );
    expect(status).toBe(0);
    expect(outcomes()).toEqual({ own: "ran", shut: SHUT });
  });
});

test("Mocha skips from hooks, and gives no reason to a test that was off already", async () => {
  const { status, outcomes } = await runFile(
    "mocha",
    `test("caught", function () { return shut.skipUnless(this).catch(() => {}); });
    describe("each", () => { beforeEach(function () { return shut.skipUnless(this); }); test("a", ranOn); test("b", ranOn); });
    describe("all", () => {
      before(function () { return shut.skipUnless(this); });
      test("a", ranOn); test.skip("off", ranOn);
      describe("inner", () => { test("b", ranOn); });
    });`,
  );
  expect(status).toBe(0);
  expect(outcomes()).toEqual({
    caught: SHUT,
    "each > a": SHUT,
    "each > b": SHUT,
    "all > a": SHUT,
    "all > off": "skipped",
    "all inner > b": SHUT,
  });
});

test("Mocha's short limit does not keep a gate from naming the check that hangs", async () => {
  const { project } = await runFile(
    "mocha",
    `const gate = defineGate({ reason: "a", timeout: 1000, checks: { slow: () => new Promise(() => {}) } });
    test("a", function () { return gate.skipUnless(this); }).timeout(800);`,
  );
  expect(project.read("report.xml")).toContain("timed out after 1000 ms");
});

describe("node:test", () => {
  test("skips from a hook, a subtest and a test with a time limit, and the parents pass", async () => {
    const { status, outcomes } = await runFile(
      "node:test",
      `import { beforeEach } from "node:test";
      describe("each", () => { beforeEach((t) => shut.skipUnless(t)); test("a", ranOn); });
      test("planned", async (t) => { t.plan(2); await shut.skipUnless(t); ranOn(); });
      test("parent", async (t) => {
        await t.test("child", async (t) => { await shut.skipUnless(t); ranOn(); });
        await t.test("sibling", () => {});
      });
      test("limited", { timeout: 60000 }, async (t) => { await shut.skipUnless(t); ranOn(); });
      test("caught", (t) => shut.skipUnless(t).catch(() => {}));`,
    );
    expect(status).toBe(0);
    expect(outcomes()).toEqual({
      "parent > child": SHUT,
      "parent > sibling": "ran",
      "each > a": SHUT,
      planned: SHUT,
      limited: SHUT,
      caught: SHUT,
    });
  });

  test.each([
    ["a finally block", "try { await shut.skipUnless(t); } finally { mess(); }"],
    ["an after hook", "t.after(mess); await shut.skipUnless(t);"],
  ])("hides no failure of %s", async (_, body) => {
    const { status } = await runFile(
      "node:test",
      `const mess = () => { throw new Error("left a mess"); };
      test("a", async (t) => { ${body} });`,
    );
    expect(status).toBe(1);
  });
});

test("Playwright skips through testInfo and from hooks", async () => {
  const { status, outcomes } = await runFile(
    "playwright",
    `test("info", async ({}, testInfo) => { await shut.skipUnless(testInfo); ranOn(); });
    describe("each", () => { test.beforeEach(() => shut.skipUnless(test)); test("a", () => ranOn()); });
    describe("all", () => { test.beforeAll(() => shut.skipUnless(test)); test("a", () => ranOn()); test("b", () => ranOn()); });`,
  );
  expect(status).toBe(0);
  expect(outcomes("report.json")).toEqual({
    info: SHUT,
    "each > a": SHUT,
    "all > a": SHUT,
    "all > b": SHUT,
  });
});
