import { expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";

const FILES = `
  -- livegate.config.jsonc --
  { "skips": { "allow": {
    "needs a key": "forks have none",
    "needs a Mac": "no runner yet"
  } } }
  -- test/shop.test.js --
  -- linux.xml --
  <testsuite name="test/shop.test.js">
    <testcase classname="test/shop.test.js" name="signs in"/>
    <testcase classname="test/shop.test.js" name="pays" line="7"><skipped message="needs a key (a)"/></testcase>
    <testcase classname="test/shop.test.js" name="refunds"><skipped message="needs a key"/></testcase>
  </testsuite>
  -- nightly.xml --
  <testsuite><testcase classname="test/shop.test.js" name="refunds"/></testsuite>
  -- flaky.xml --
  <testsuite><testcase name="uploads"><skipped message="flaky"/></testcase></testsuite>
`;
const skips = (...args) => livegate(createProject(FILES).root, "skips", ...args);

test("lists every skip by reason, and fails for one that is not allowed", async () => {
  const { status, stdout } = await skips("linux.xml", "flaky.xml");
  expect(stdout).toBe(`allowed  needs a key  (forks have none)
  - refunds  test/shop.test.js (linux.xml)
  - pays  test/shop.test.js:7 (linux.xml)
    reason: needs a key (a)

not allowed  flaky
  - uploads  (flaky.xml)

Make these tests run, or list text from the reason under "skips.allow", and say why.

Read 4 test results: 3 skipped, 1 not allowed.
`);
  expect(status).toBe(1);
});

test("passes when all are allowed, whatever entries are unused", async () => {
  const { status, json } = await skips("linux.xml", "--format", "json");
  expect(status).toBe(0);
  expect(json().findings).toEqual([]);
  expect(json().skips[0]).toEqual({
    test: "pays",
    file: "test/shop.test.js",
    line: 7,
    reason: "needs a key (a)",
    allowedBy: "needs a key",
    reports: ["linux.xml"],
    ranElsewhere: false,
  });
});

test("--must-run fails for a test that ran in no job and for an unused entry", async () => {
  const args = ["--must-run", "linux.xml", "nightly.xml"];
  const { status, json } = await skips(...args, "--format", "json");
  expect(status).toBe(1);
  expect(json().findings).toMatchObject([
    { rule: "never-ran", file: "test/shop.test.js", line: 7 },
    { rule: "no-stale-exception", file: "livegate.config.jsonc", line: 3 },
  ]);
  const { stdout } = await skips(...args);
  expect(stdout.match(/^.*\) {2}ran in no job$/gm)).toEqual([expect.stringContaining("pays")]);
  expect(stdout).toContain('"needs a Mac" matches no skip');
});

test("a report that cannot be read outranks findings, and the others are still audited", async () => {
  const { status, json } = await skips(
    "--must-run",
    "gone.xml",
    "test",
    "flaky.xml",
    "--format=json",
  );
  expect(status).toBe(2);
  expect(json().unchecked).toMatchObject([
    { file: "gone.xml", reason: expect.stringMatching(/^there is no/) },
    { file: "test", reason: expect.stringContaining("folder") },
  ]);
  expect(json().findings).toMatchObject([{ rule: "unallowed-skip", file: "flaky.xml" }]);
});

test("needs a report and a valid configuration", async () => {
  expect(await skips()).toMatchObject({ status: 2, stderr: expect.stringContaining("report") });
  const project = createProject(FILES);
  project.write({ "livegate.config.jsonc": '{ "skips": { "alow": {} } }' });
  expect(await livegate(project.root, "skips", "nightly.xml")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("alow"),
  });
});

test("writes the formats of CI systems", async () => {
  const sarif = await skips("flaky.xml", "--format", "sarif");
  expect(sarif.json().runs[0].results).toMatchObject([
    { ruleId: expect.stringContaining("unallowed-skip") },
  ]);
  const github = await skips("flaky.xml", "--format", "github");
  expect(github.stdout).toMatch(/^::error file=flaky\.xml,.*uploads/);
});

test("a report's text cannot steer the terminal or the CI system", async () => {
  const assertionResults = [{ title: "::error::a\x1b[2J\n::stop-commands::b", status: "pending" }];
  const project = createProject({
    "a.json": JSON.stringify({ testResults: [{ assertionResults }] }),
  });
  const { stdout } = await livegate(project.root, "skips", "a.json");
  expect(stdout).toContain("stop-commands");
  expect(stdout).not.toContain("\x1b");
  expect(stdout).not.toMatch(/^\s*::/m);
});
