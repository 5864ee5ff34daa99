import { expect, test } from "vitest";
import { listTests } from "#checks/ci/listing";
import { registryOf } from "../../support/registry.js";
import { GLOBAL_TEST, manifest, TEST, workflow } from "./support.js";

const list = (files) => listTests(registryOf(files), () => true);
const statuses = (files) =>
  Object.fromEntries(list(files).map(({ file, status }) => [file, status]));
const BASE = { "package.json": manifest({ test: "vitest run" }), "a.test.ts": TEST };
const GATED = `import { test } from "vitest";\ntest.skipIf(!process.env.MAP_TOKEN)("a", () => {});`;
const SECRET = { MAP_TOKEN: "${{ secrets.MAP_TOKEN }}" };

test.each([
  ["runs", ["npm test"]],
  ["runs", ["npm test || true", "npm test"]],
  [
    "runs",
    [
      { id: "t", run: "npm test", "continue-on-error": true },
      { if: "steps.t.outcome == 'failure'", run: "exit 1" },
    ],
  ],
  ["runs", ['MORE=""; if [ -n "$A" ]; then MORE="--coverage"; fi; npx vitest $MORE $UNSET']],
  ["runs", ["own-wrapper --quiet -- npm test"]],
  ["runs", ["npx run-s 'te*'"]],
  ["runs", ["npx concurrently npm:test 'echo a'"]],
  [
    "runs",
    [
      { uses: "actions/checkout@v4", with: { path: "main" } },
      { run: "npm test", "working-directory": "main" },
    ],
  ],
  ["cannot-fail", ["npm test || echo failed"]],
  ["cannot-fail", [{ run: "npm test", "continue-on-error": true }]],
  ["cannot-fail", ["npm test | cat"]],
  [
    "manual",
    [
      "npm run build",
      "./downloaded-tool",
      "docker network create test",
      "command -v jest",
      "ls test",
    ],
  ],
  ["unknown", ["npx vitest $(cat chosen.txt)"]],
  ["unknown", ["${{ matrix.command }}"]],
  ["unknown", ["just test"]],
  ["unknown", ["cd cloned && npm test"]],
])("%s: %j", (status, steps) => {
  expect(statuses({ ...BASE, ...workflow(steps) })).toEqual({ "a.test.ts": status });
});

test("a secret that only the Playwright job has does not open a Vitest file's gate", () => {
  const files = {
    ...BASE,
    "live.test.ts": GATED,
    "playwright.config.ts": 'export default { testDir: "e2e" };',
    "e2e/a.spec.ts": TEST.replace("vitest", "@playwright/test"),
  };
  const gateOf = (steps) =>
    list({ ...files, ...workflow(steps) }).find(({ file }) => file === "live.test.ts");
  expect(gateOf(["npm test", { run: "npx playwright test", env: SECRET }])).toMatchObject({
    status: "dormant",
    gates: [{ line: 2, keys: ["MAP_TOKEN"], state: "shut" }],
  });
  expect(gateOf([{ run: "npm test", env: SECRET }])).toMatchObject({
    status: "runs",
    gates: [{ state: "open" }],
  });
});

test("a job's environment decides a pattern that depends on it", () => {
  const config = {
    "vitest.config.ts": `export default { test: { exclude: process.env.QUICK === "1" ? ["a.*"] : [] } };`,
    "b.test.ts": TEST,
  };
  expect(statuses({ ...BASE, ...config, ...workflow(["npm test"]) })["a.test.ts"]).toBe("runs");
  expect(statuses({ ...BASE, ...config, ...workflow(["QUICK=1 npm test"]) })["a.test.ts"]).toBe(
    "unknown",
  );
});

test("follows Nx's executors, commands and plugins", () => {
  const project = (name, test) => ({
    [`libs/${name}/project.json`]: JSON.stringify({ name, targets: test && { test } }),
    [`libs/${name}/a.test.js`]: GLOBAL_TEST,
  });
  const files = {
    "package.json": "{}",
    "nx.json": '{ "plugins": ["@nx/vite/plugin"] }',
    ...project("a", {
      executor: "@nx/jest:jest",
      options: { jestConfig: "{projectRoot}/jest.config.js" },
    }),
    "libs/a/jest.config.js": "module.exports = {};",
    ...project("b", { command: "mocha *.test.js", options: { cwd: "libs/b" } }),
    ...project("c"),
    "libs/c/vitest.config.ts": "export default {};",
    ...project("d", { executor: "./tools:own" }),
    ...project("e"),
  };
  expect(
    Object.values(statuses({ ...files, ...workflow(["npx nx affected -t lint test"]) })),
  ).toEqual([...["runs", "runs", "runs", "unknown", "unrun"]]);
});

test("follows a GitLab pipeline's own jobs, though it includes others", () => {
  const pipeline = "include: [{ project: a/b, file: c.yml }]\nunit:\n  script: [npm test]\n";
  expect(list({ ...BASE, ".gitlab-ci.yml": pipeline })).toMatchObject([
    { status: "runs", jobs: [{ name: "job unit" }] },
  ]);
});

test("leaves out helpers, benchmarks and samples", () => {
  const more = {
    "test/suite.ts":
      'import { test } from "vitest";\nexport const suite = () => {\n  test("a", () => {});\n};',
    "test/a.bench.ts": TEST,
    "examples/one/a.test.ts": TEST,
  };
  expect(statuses({ ...BASE, ...more })).toEqual({ "a.test.ts": "manual" });
});
