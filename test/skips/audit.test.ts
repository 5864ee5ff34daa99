import { describe, expect, test } from "vitest";
import { auditSkips } from "#skips/audit";
import { loadReport } from "#skips/load-report";
import { parseReport } from "#skips/parse-report";
import { createProject } from "../support/project.js";

const ran = (title, more = {}) => ({ titles: [title], outcome: "ran", ...more });
const skipped = (title, more = {}) => ({ titles: [title], outcome: "skipped", ...more });
const audit = (jobs, allow = []) =>
  auditSkips(
    jobs.map((tests, index) => ({ file: `job${index}`, tests, gaps: [] })),
    allow.map((name) => ({ name })),
  );

describe("an allow entry", () => {
  test.each([
    [true, "part of the reason", skipped("a", { reason: "it needs a key (b)" })],
    [true, "a reason over two lines", skipped("a", { reason: "needs a\n  key" })],
    [true, "the title, with no reason", skipped("pays (needs a key)")],
    [true, "a suite's title", { titles: ["needs a key", "pays"], outcome: "skipped" }],
    [true, "the title of a todo", { titles: ["needs a key"], outcome: "todo" }],
    [false, "the title, beside another reason", skipped("needs a key", { reason: "flaky" })],
    [false, "the file", skipped("a", { file: "needs a key.test.js" })],
    [false, "another case", skipped("a", { reason: "Needs a Key" })],
  ])("matches (%s) %s", (matches, _, result) => {
    const { skips, unused } = audit([[result]], ["needs a key"]);
    expect(skips.map((skip) => skip.allowedBy !== undefined)).toEqual([matches]);
    expect(unused).toHaveLength(matches ? 0 : 1);
  });

  test("is used even if an earlier one matches too, and a blank one matches nothing", () => {
    const { unused } = audit([[skipped("a", { reason: "no key" })]], ["no key", "key", " "]);
    expect(unused).toEqual([{ name: " " }]);
  });
});

describe("a skipped test", () => {
  const ranElsewhere = (...jobs) => audit(jobs).skips.map((skip) => skip.ranElsewhere);

  test("is not answered for by a namesake in its file", () => {
    const job = () => [ran("row"), skipped("row")];
    expect(ranElsewhere(job(), job())).toEqual([false]);
    expect(ranElsewhere(job(), [ran("row"), ran("row")])).toEqual([true]);
  });

  test("ran if another project of the same report ran it", () => {
    expect(ranElsewhere([skipped("a", { run: "webkit" }), ran("a", { run: "firefox" })])).toEqual([
      true,
    ]);
  });

  test.each([
    [true, "e2e/a.test.js", "a.test.js"],
    [true, "/home/ci/app/test/a.test.js", "D:/a/app/test/a.test.js"],
    [true, "test/a.test.js", undefined],
    [false, "api/a.test.js", "web/a.test.js"],
    [false, "/home/ci/api/a.test.js", "/home/ci/web/a.test.js"],
  ])("ran (%s) if it is in %s and a namesake ran in %s", (expected, file, other) => {
    expect(ranElsewhere([skipped("a", { file })], [ran("a", { file: other })])).toEqual([expected]);
  });

  test("is not answered for by a file that is closer to another", () => {
    const linux = [skipped("a", { file: "/ci/api/a.js" }), ran("b", { file: "/ci/web/a.js" })];
    expect(ranElsewhere(linux, [ran("a", { file: "D:/ci/web/a.js" })])).toEqual([false]);
  });
});

test.each([
  ["D:\\a\\shop\\packages\\api\\a.test.js", "packages/api/a.test.js"],
  ["/home/ci/shop/a.test.js", "a.test.js"],
  ["./a.test.js", "packages/api/a.test.js"],
  ["/home/ci/shop/gone.test.js", "/home/ci/shop/gone.test.js"],
])("a package's report that names %s means %s", (written, file) => {
  const report = "packages/api/out/junit.xml";
  const project = createProject({
    "a.test.js": "",
    "packages/api/a.test.js": "",
    [report]: `<testsuite><testcase name="a" file="${written}"/></testsuite>`,
  });
  expect(loadReport(project.root, project.path(report))).toMatchObject({
    file: report,
    tests: [{ file }],
  });
});

describe("node:test's JUnit report of Node 20 against that of a later Node", () => {
  /** Each test is `[file, suites and title, isSkipped]`. */
  const report = (isLater, tests) => {
    const elements = tests.map(([file, [...suites], isSkipped]) => {
      const name = suites.pop();
      const later = `classname="${suites.join(".") || "test"}" file="/ci/${file}"`;
      const element = `<testcase name="${name}" ${isLater ? later : 'classname="test"'}>${isSkipped ? "<skipped/>" : ""}</testcase>`;
      return suites.reduceRight(
        (inner, it) => `<testsuite name="${it}">${inner}</testsuite>`,
        element,
      );
    });
    const xml = `<testsuites>${elements.join("")}</testsuites>`;
    return { file: String(isLater), ...parseReport(Buffer.from(xml)) };
  };
  const bothWays = (skipping, running) =>
    [true, false].map(
      (isLater) =>
        auditSkips([report(isLater, skipping), report(!isLater, running)], []).skips[0]
          .ranElsewhere,
    );

  test.each(
    [
      ["saves"],
      ["cart", "adds to cart"],
      ["cart", "cart"],
      ["store.js", "saves"],
      ["store", "v1.2", "saves"],
      ["api", "with store.js", "saves"],
    ].map((titles) => [titles]),
  )("knows %j again", (titles) => {
    expect(bothWays([["a.js", titles, true]], [["a.js", titles, false]])).toEqual([true, true]);
  });

  test("tells namesakes in two files apart", () => {
    const tests = (...skips) =>
      ["a.js", "b.js"].map((file, at) => [file, ["db", "saves"], skips[at]]);
    expect(bothWays(tests(false, true), tests(false, false))).toEqual([true, true]);
    expect(bothWays(tests(false, true), tests(false, true))).toEqual([false, false]);
  });
});
