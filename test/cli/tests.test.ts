import { expect, test } from "vitest";
import { manifest, TEST, workflow } from "../checks/ci/support.js";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";

const many = (count, nameOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [nameOf(index), TEST]));
const FILES = {
  "package.json": manifest({ test: "vitest run src" }),
  "src/a.test.ts": TEST,
  ...many(8, (index) => `lib/${index}.test.ts`),
  ...workflow(["npm test"]),
};

test("gives the totals, and the rest by cause", async () => {
  const { status, stdout } = await livegate(createProject(FILES).root, "tests");
  expect(status).toBe(0);
  expect(stdout).toBe(`Of 9 test files, 1 runs in CI.

  1  runs         a CI job runs it, and fails if it does
  8  unrun        nothing runs it

unrun
  8 files: Vitest is given only src (package.json:4)
    lib/0.test.ts, lib/1.test.ts and 6 more

For one file's chain, run livegate tests FILE. For every file, add --format json.
`);
});

test("stays short however many causes there are, and says first that CI runs no test", async () => {
  const packages = Array.from({ length: 60 }, (_, index) => [
    `p${index}/package.json`,
    manifest({ test: "vitest" }, `p${index}`),
  ]);
  const files = {
    ...Object.fromEntries(packages),
    ...many(60, (index) => `p${index}/a.test.ts`),
    ...workflow(["echo"]),
  };
  const lines = (await livegate(createProject(files).root, "tests")).stdout.split("\n");
  expect(lines[0]).toBe("CI runs no test at all.");
  expect(lines).toContain("  56 more files, for 56 other causes");
  expect(lines.length).toBeLessThan(25);
});

test("shows one file's chain, or where it breaks", async () => {
  const { root } = createProject(FILES);
  expect((await livegate(root, "tests", "src/a.test.ts")).stdout)
    .toBe(`src/a.test.ts runs: a CI job runs it, and fails if it does

job check  .github/workflows/ci.yml:3
└ step  .github/workflows/ci.yml:5
  └ script test  package.json:4
    └ vitest  package.json:4
`);
  expect((await livegate(root, "tests", "lib/0.test.ts")).stdout).toMatch(
    /unrun[^]*given only src[^]*comes nearest[^]*vitest {2}package.json:4/,
  );
  expect(await livegate(root, "tests", "package.json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("package.json: livegate finds no tests of its own in it."),
  });
});

test("gives JSON for the paths that it is asked about", async () => {
  expect(
    (await livegate(createProject(FILES).root, "tests", "src", "--format", "json")).json(),
  ).toEqual({
    tests: [
      {
        file: "src/a.test.ts",
        status: "runs",
        jobs: [{ file: ".github/workflows/ci.yml", line: 3, name: "check" }],
        gates: [],
      },
    ],
    unchecked: [],
  });
});

test("keeps a repository's text as text in Markdown", async () => {
  const files = { ...FILES, "package.json": manifest({ test: "vitest run src '<b>[x](y)'" }) };
  const { stdout } = await livegate(createProject(files).root, "tests", "--format", "markdown");
  expect(stdout).toContain("| 8 | `unrun` | nothing runs it |");
  expect(stdout).toContain("is given only src");
  expect(stdout).not.toMatch(/(?<!\\)<b>|\[x\]\(y\)/);
});

test("a workflow that cannot be read is exit 2, and makes no file unrun", async () => {
  const { root } = createProject({ ...FILES, ".github/workflows/more.yml": "jobs: [" });
  const { status, json } = await livegate(root, "tests", "lib", "--format", "json");
  expect(status).toBe(2);
  expect(new Set(json().tests.map(({ status }) => status))).toEqual(new Set(["unknown"]));
});

test("check folds the files that have one cause, and counts each", async () => {
  const { stdout } = await livegate(createProject(FILES).root, "check");
  expect(stdout.match(/Nothing runs these tests/g)).toHaveLength(1);
  expect(stdout).toMatch(
    /The same goes for 7 more files:\n {4}lib\/1.test.ts[^]*and 2 more[^]*8 errors/,
  );
});

test("skips --must-run shows a file that CI runs and no report holds", async () => {
  const report = '<testsuite><testcase file="src/a.test.ts" name="a"/></testsuite>';
  const { root } = createProject({ ...FILES, "src/b.test.ts": TEST, "junit.xml": report });
  const { status, stdout } = await livegate(root, "skips", "--must-run", "junit.xml");
  expect(status).toBe(0);
  expect(stdout).toMatch(/in no report.*1 test file.*\n {2}- src\/b.test.ts\n\n/);
  expect(
    (await livegate(root, "skips", "--must-run", "junit.xml", "--format", "json")).json().missing,
  ).toEqual(["src/b.test.ts"]);
});
