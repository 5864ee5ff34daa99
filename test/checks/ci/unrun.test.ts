import { describe, expect, test } from "vitest";
import { GLOBAL_TEST, manifest, reportsOf, TEST, workflow, workspace } from "./support.js";

const unrun = (files) => reportsOf("no-unrun-test", files);
const places = (files) => unrun(files).map(({ at }) => at);
const configured = (settings, more = {}) => ({
  "package.json": manifest({ test: "vitest run" }),
  "vitest.config.ts": `export default { test: ${settings} };`,
  "src/a.test.ts": TEST,
  "lib/b.test.ts": TEST,
  ...more,
});
const NARROW = `{ include: ["src/**"] }`;

describe("a file that nothing takes", () => {
  test.each([
    [configured(NARROW), "Vitest takes only src/** (vitest.config.ts:1). Rename"],
    [configured(`{ dir: "src" }`), "Vitest looks only in src (vitest.config.ts:1). Move"],
    [
      configured("{}", { "package.json": manifest({ test: "vitest run src" }) }),
      "Vitest is given only src (package.json:4). Add the file",
    ],
    [
      { "package.json": '{ "devDependencies": { "vitest": "4" } }', "lib/b.test.ts": TEST },
      "no script of package.json and no CI step starts Vitest on it",
    ],
  ])("is told why: %#", (files, why) => {
    expect(unrun(files)).toMatchObject([
      { at: "lib/b.test.ts:1", message: expect.stringContaining(why) },
    ]);
  });

  test("is told to quote a ** that sh cuts short, unless the shell is one that knows it", () => {
    const files = {
      "package.json": manifest({ test: "mocha test/**/*.js" }),
      "test/a/a.js": GLOBAL_TEST,
      "test/a/b/b.js": GLOBAL_TEST,
    };
    expect(unrun(files)).toMatchObject([{ at: "test/a/b/b.js:1", messageId: "shellGlob" }]);
    expect(places({ ...files, ".yarnrc.yml": "" })).toEqual([]);
  });

  test("may lack the suffix", () => {
    expect(places(configured("{}", { "test/sum.ts": TEST }))).toEqual(["test/sum.ts:1"]);
  });

  test("may be of a kind that one configuration hands over to another", () => {
    const files = {
      "package.json": manifest({ test: "jest", e2e: "jest -c jest.e2e.json" }),
      "jest.config.json": '{ "testPathIgnorePatterns": ["e2e.test"] }',
      "jest.e2e.json": '{ "testMatch": ["**/{user,team}.e2e.test.js"] }',
      ...Object.fromEntries(
        ["a", "user.e2e", "bill.e2e"].map((name) => [`src/${name}.test.js`, GLOBAL_TEST]),
      ),
    };
    expect(places(files)).toEqual(["src/bill.e2e.test.js:1"]);
    expect(places({ ...files, "jest.e2e.json": '{ "testMatch": ["**/a.test.js"] }' })).toEqual([]);
  });
});

test.each(
  Object.entries({
    "is excluded by its folder": configured(`{ exclude: ["lib/**"] }`),
    "is listed as manual": configured(NARROW, {
      "livegate.config.json": '{ "tests": { "manual": { "lib": "slow" } } }',
    }),
    "is imported by a test": configured(NARROW, {
      "src/all.test.ts": `import "../lib/b.test.js";`,
    }),
    "may be loaded by a computed name": configured(NARROW, {
      "src/all.test.ts": "await import(`../lib/${name}.test.ts`);",
    }),
    "is taken by another script": configured(NARROW, {
      "package.json": manifest({ test: "vitest", b: "vitest --root lib -c x.ts" }),
    }),
    "is taken by a configuration that no script names": configured(NARROW, {
      "vitest.lib.config.ts": "export default {};",
    }),
    "is taken by a Make target": configured(NARROW, { Makefile: "lib:\n\tnpx bun test lib\n" }),
    "is taken by a shell script": configured(NARROW, {
      "bin/all.sh": '#!/bin/sh\nROOT="$(cd "$(dirname "$0")/.." && pwd)"\ncd "$ROOT/lib"\nbun test',
    }),
    "may be taken by a task file": configured(NARROW, { justfile: "lib:\n  npx vitest -c lib.ts" }),
    "may be taken by a runner that is not known": configured(NARROW, {
      "package.json": manifest({ test: "vitest", "test:lib": "own-runner" }),
    }),
    "may be taken by another CI service": configured(NARROW, {
      ".circleci/config.yml": "run: npm test",
    }),
    "has a computed pattern": configured(`{ include: ["src/**", ...more()] }`),
    "has a pattern that a person may switch on": configured(
      `{ include: process.env.ALL ? ["**"] : ["src/**"] }`,
    ),
    "has a list that is filled later": configured("{}", {
      "vitest.config.ts": `const include = ["src/**"]; include.push("lib/**"); export default { test: { include } };`,
    }),
    "has a list that a function fills": configured("{}", {
      "vitest.config.ts": `const more = []; walk(more); export default { test: { include: ["src/**", ...more] } };`,
    }),
    "has an expression that is not safe to try": {
      "package.json": '{ "scripts": { "test": "jest" }, "jest": { "testRegex": "(a+)+b" } }',
      [`${"a".repeat(60)}.test.js`]: GLOBAL_TEST,
    },
    "is run once it is built": {
      "package.json": manifest({ test: "mocha dist/test" }),
      "test/a.test.ts": GLOBAL_TEST,
    },
    "has no runner": { "package.json": manifest({ build: "tsc" }), "a.test.ts": TEST },
    "is for a runner that we do not know": configured(NARROW, {
      "lib/b.test.ts": `import test from "ava";\ntest("a", () => {});`,
    }),
    "is set apart by its suffix": configured("{}", { "test/load.soak.ts": TEST }),
    "tests only types": configured(NARROW, {
      "lib/b.test.ts": `${TEST}expectTypeOf(a).toBeString();`,
    }),
    "may be taken by a runner that a script starts": configured(NARROW, {
      "test/index.ts": 'import Mocha from "mocha";\nconst mocha = new Mocha();',
    }),
    "declares no test": configured(NARROW, { "lib/b.test.ts": "console.log(1);" }),
    "is in a template": configured(`{ include: ["src/**", "lib/**"] }`, {
      "templates/app/a.test.ts": TEST,
    }),
  }),
)("nothing is said of a file that %s", (_, files) => expect(places(files)).toEqual([]));

test("a configuration is read in the mode that its run has", () => {
  const config = `export default ({ mode }) => {
    if (mode === "lib") return { test: { include: ["lib/**"] } };
    return { test: { include: ["src/**"] } };
  };`;
  const files = configured("{}", { "vitest.config.ts": config });
  expect(places(files)).toEqual(["lib/b.test.ts:1"]);
  expect(
    places({ ...files, "package.json": manifest({ a: "vitest", b: "vitest --mode lib" }) }),
  ).toEqual([]);
});

describe("a package that CI leaves out", () => {
  const withCi = (steps, job = {}) => ({ ...workspace(["a", "b"]), ...workflow(steps, job) });

  test.each([
    [["pnpm --filter a test"]],
    [["npm test -w packages/a"]],
    [["yarn workspace a test"]],
    [["npx turbo run test --filter=a"]],
    [["npx nx run a:test"]],
    [[{ run: "npm test", "working-directory": "packages/a" }]],
    [
      ["pnpm --filter ${{ matrix.name }} test"],
      { strategy: { matrix: { name: ["a", "b"], exclude: [{ name: "b" }] } } },
    ],
    [
      [{ run: 'pnpm --filter "$NAME" test', env: { NAME: "${{ matrix.name }}" } }],
      { strategy: { matrix: { name: ["a"] } } },
    ],
  ])("is reported at its script: %j", (steps, job) => {
    expect(unrun(withCi(steps, job))).toMatchObject([
      {
        file: "packages/b/package.json",
        message: expect.stringContaining("tests of b (1 test file), though the job check"),
      },
    ]);
  });

  test.each([
    [["pnpm -r test"]],
    [["npx vitest run", "pnpm --filter a test"]],
    [["pnpm --filter '!b' test"]],
    [["npx nx run-many -t test --exclude b"]],
    [["pnpm --filter a test", "pnpm --filter ${{ steps.changed.outputs.name }} test"]],
    [["pnpm --filter a test", "for each in packages/*; do (cd $each && npm test); done"]],
    [["pnpm --filter a exec vitest run a.test.ts"]],
    [["pnpm lint"]],
    [
      ["pnpm --filter ${{ matrix.name }} test"],
      { strategy: { matrix: { name: ["a"], include: [{ name: "b" }] } } },
    ],
  ])("is not: %j", (steps, job) => expect(places(withCi(steps, job))).toEqual([]));
});

test("an entry of tests.manual is stale once CI runs its files", () => {
  const files = configured("{}", {
    "livegate.config.json": '{ "tests": { "manual": { "lib": "slow" } } }',
  });
  expect(reportsOf("no-stale-exception", files)).toEqual([]);
  expect(reportsOf("no-stale-exception", { ...files, ...workflow(["npm test"]) })).toMatchObject([
    { messageId: "manual" },
  ]);
});
