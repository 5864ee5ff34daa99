// Which test files a command takes, by the model and by the runner itself.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { Project } from "#model/registry/project";
import { ciTestRuns } from "#model/tests/reach";
import { createProject } from "../support/project.js";

const TESTS = `top.test.js src/a.test.js src/b.spec.js src/Deep/c.test.mjs src/Deep/d.int.test.js
  src/__tests__/e.js src/f_test.js test/g.js test/unit/h.test.js test/unit/more/i.test.js
  e2e/j.spec.js e2e/login.setup.js packages/one/k.test.js packages/one/lib/l.spec.js
  packages/two/m.test.js`.split(/\s+/);
const PACKAGES = {
  "packages/one/package.json": '{ "name": "@shop/one" }',
  "packages/two/package.json": '{ "name": "two" }',
};
const NOTE = `process.getBuiltinModule("fs").appendFileSync(process.env.SEEN, FILE + "\\n");`;

/** `listing` is added to the command, and makes the runner name its files. `body` is each file's text. */
function compare({ listing, body, read, link = [] }, command, files = {}) {
  const { root } = createProject(
    {
      "package.json": "{}",
      ...PACKAGES,
      ...Object.fromEntries(TESTS.map((file) => [file, body(file)])),
      ...files,
      ".github/workflows/ci.yml": JSON.stringify({
        jobs: { a: { steps: [{ run: command, shell: "sh" }] } },
      }),
    },
    { link },
  );
  const seen = path.join(root, "node_modules/seen");
  fs.writeFileSync(seen, "");
  const { status, stdout, stderr } = spawnSync("sh", ["-c", listing(command)], {
    cwd: root,
    encoding: "utf8",
    env: {
      PATH: path.resolve("node_modules/.bin") + path.delimiter + process.env.PATH,
      HOME: root,
      SEEN: seen,
    },
  });
  expect(status, stdout + stderr).toBe(0);
  const named = read ? read(stdout) : fs.readFileSync(seen, "utf8").split("\n").filter(Boolean);
  const theirs = new Set(named.map((file) => path.relative(root, path.resolve(root, file))));

  const [{ code }] = ciTestRuns(new Project(root, { cache: false }).registry);
  const verdicts = TESTS.map((file) => [file, code.selects(file).is]);
  expect(verdicts.filter(([, is]) => is === "unknown")).toEqual([]);
  expect(theirs.size).toBeGreaterThan(0);
  expect(
    verdicts
      .filter(([, is]) => is === "selected")
      .map(([file]) => file)
      .sort(),
  ).toEqual([...theirs].sort());
}

describe("Vitest", () => {
  const vitest = {
    link: ["vitest"],
    body: () => "",
    listing: (command) =>
      command.replace("vitest run", "vitest list --filesOnly --json=$SEEN.json") +
      "; cat $SEEN.json",
    read: (text) => JSON.parse(text.slice(text.indexOf("["))).map(({ file }) => file),
  };
  const config = (test, more = "") => ({
    "vitest.config.mjs": `import path from "node:path";
      import { configDefaults, defineConfig, mergeConfig } from "vitest/config";
      export default defineConfig({ ${more} test: ${test} });`,
  });
  test.each([
    ["vitest run"],
    ["vitest run deep unit/"],
    ["vitest run --reporter dot ./src/a.test.js"],
    ["vitest run test/**/*.test.js"],
    ["vitest run --dir src --exclude '**/*.int.test.js'"],
    ["vitest run --root packages/one"],
    ["vitest run -- src"],
    ["vitest run", config(`{ include: ["./src/**/*.test.{js,mjs}", "!**/*.int.*"] }`)],
    ["vitest run", config(`{ exclude: [...configDefaults.exclude, "e2e", "packages/*"] }`)],
    ["vitest run", config(`{ dir: "test" }`)],
    ["vitest run", config(`{}`, `root: path.join(import.meta.dirname, "src"),`)],
    ["cd packages/one && vitest run", config(`{ include: ["lib/*.js"] }`)],
    [
      "cd packages/one && vitest run -c ../../vitest.config.mjs",
      config(`{ include: ["e2e/*"] }`, "root: import.meta.dirname,"),
    ],
    ["vitest run", config(`{ projects: ["packages/*", "!packages/two"] }`)],
    [
      "vitest run --project @shop/*",
      {
        ...config(`{ projects: ["packages/*"] }`),
        "packages/one/vite.config.mjs": `export default { test: { include: ["lib/*"] } };`,
      },
    ],
    [
      "vitest run --project '!b'",
      config(`{ include: ["e2e/*"], projects: [
        { extends: true, test: { name: "a", include: ["src/*.spec.js"] } },
        { test: { name: "b" } },
        { test: { name: "c", root: "./test" } },
      ] }`),
    ],
    [
      "vitest run",
      {
        "base.mjs": `export const base = ({ kinds = ["spec"] } = {}) => ({ test: { include: kinds.map((kind) => \`src/**/*.\${kind}.js\`) } });`,
        "vitest.config.mjs": `import { mergeConfig } from "vitest/config"; import { base } from "./base.mjs";
          export default () => mergeConfig(base(), { test: { include: ["test/*.js"] } });`,
      },
    ],
  ])("%s %j", (command, files) => compare(vitest, command, files));
});

describe("Jest", () => {
  const jest = {
    body: () => "",
    listing: (command) => command.replace("jest", "jest --listTests --no-watchman"),
    read: (text) => text.split("\n").filter((line) => line.startsWith("/")),
  };
  const config = (settings) => ({ "jest.config.js": `module.exports = ${settings};` });
  test.each([
    ["jest"],
    ["jest deep 'unit/.*\\.test'"],
    ["jest --maxWorkers 2 --testPathPatterns src e2e"],
    ["jest --testPathIgnorePatterns packages e2e"],
    ["jest --rootDir src"],
    ["cd packages/one && jest"],
    ["jest", { "package.json": '{ "jest": { "roots": ["<rootDir>/src", "test"] } }' }],
    ["jest", config(`{ testRegex: "(/test/.*|\\\\.spec)\\\\.js$" }`)],
    ["jest", config(`{ testMatch: ["<rootDir>/src/**/*.js", "!**/Deep/**"] }`)],
    ["jest", config(`{ testMatch: ["**/unit/*.js"], rootDir: "test" }`)],
    [
      "jest",
      config(`{ modulePathIgnorePatterns: ["<rootDir>/packages"], moduleFileExtensions: ["js"] }`),
    ],
    [
      "jest -c test/jest.json",
      { "test/jest.json": '{ "rootDir": ".", "testRegex": ".test.js$" }' },
    ],
    [
      "jest",
      {
        ...config(`{ projects: ["<rootDir>/packages/*"] }`),
        "packages/one/jest.config.js": `module.exports = { testMatch: ["**/*.spec.js"] };`,
      },
    ],
    [
      "jest --selectProjects b",
      config(
        `{ projects: [{ displayName: "a" }, { displayName: "b", rootDir: "<rootDir>/src" }] }`,
      ),
    ],
    [
      "jest",
      {
        ...config(`{ preset: "./shared.js" }`),
        "shared.js": `module.exports = { testMatch: ["**/e2e/*"] };`,
      },
    ],
  ])("%s %j", (command, files) => compare(jest, command, files));
});

describe("Playwright", () => {
  const playwright = {
    link: ["@playwright/test"],
    body: (file) =>
      `${file.endsWith(".mjs") ? 'import { test } from "@playwright/test"' : 'const { test } = require("@playwright/test")'};\ntest("a", () => {});`,
    listing: (command) =>
      command.replace("playwright test", "playwright test --list --reporter=json"),
    read(text) {
      const { config, suites } = JSON.parse(text);
      return suites.map(({ file }) => path.join(config.rootDir, file));
    },
  };
  const config = (settings) => ({ "playwright.config.js": `module.exports = ${settings};` });
  const projects = config(`{ testDir: "e2e", projects: [
    { name: "login", testMatch: /.*\\.setup\\.js/ },
    { name: "web", dependencies: ["login"] },
    { name: "api", testDir: "./src", testIgnore: "deep/**" },
  ] }`);
  test.each([
    ["playwright test"],
    ["playwright test deep 'unit/.*test'"],
    ["playwright test -c src"],
    ["playwright test", config(`{ testDir: "./test", testMatch: "*.js", testIgnore: [/more/] }`)],
    ["playwright test", projects],
    ["playwright test --project web", projects],
    ["playwright test j.spec --project=web --no-deps", projects],
    ["playwright test --project api login --workers 1", projects],
  ])("%s %j", (command, files) => compare(playwright, command, files));
});

/** For a runner that cannot list, each file says that it was loaded. */
const noting = {
  body: (file) => NOTE.replace("FILE", JSON.stringify(file)),
  listing: (command) => command,
};

describe("Mocha", () => {
  test.each([
    ["mocha"],
    ["mocha --recursive"],
    ["mocha test/**/*.test.js"],
    ["mocha 'test/**/*.test.js'"],
    ["mocha -t 500 src/*/ --extension mjs"],
    ["mocha src --recursive --ignore 'src/Deep/*' top.test"],
    ["mocha e2e", { ".mocharc.yml": "spec: ['src/*.spec.js']\nfile: top.test.js" }],
    ["mocha", { "package.json": '{ "mocha": { "recursive": true, "spec": "packages" } }' }],
  ])("%s %j", (command, files) => compare(noting, command, files));
});

describe("node:test", () => {
  test.each([
    ["node --test"],
    ["node --test --test-reporter dot src/*.js test/g.js"],
    ["node --test test/**/*.js"],
  ])("%s", (command) => compare(noting, command));
});

describe("Deno", () => {
  const deno = {
    ...noting,
    body: (file) => `Deno.writeTextFileSync(Deno.env.get("SEEN"), "${file}\\n", { append: true });`,
  };
  test.each([
    ["deno test -A --permit-no-files"],
    ["deno test -A --ignore=src/Deep"],
    ["deno test -A src test/g.js"],
    [
      "deno test -A --permit-no-files",
      { "deno.json": '{ "test": { "include": ["test", "src"], "exclude": ["test/unit/more"] } }' },
    ],
  ])("%s %j", (command, files) => compare(deno, command, files));
});

describe("Bun", () => {
  test.each([
    ["bun test"],
    ["bun test --timeout 500 Deep unit"],
    ["bun test ./test/g.js ./e2e"],
    ["bun test", { "bunfig.toml": '[test]\nroot = "src"' }],
  ])("%s %j", (command, files) => compare(noting, command, files));
});
