import { describe, expect, test } from "vitest";
import { GATED, gatesIn, manifest, OPT_OUT, workflow } from "./support.js";

const ON = { RUN_LIVE: "1" };
const PLAIN = `import { test } from "vitest";\ntest("a", () => {});`;
const gatedOn = (condition) =>
  GATED.replace("process.env.RUN_LIVE", condition.replaceAll("$", "process.env"));
const found = (files) =>
  gatesIn({ "test/a.test.ts": GATED, "test/plain.test.ts": PLAIN, ...files }, "suspect");
const kinds = (files) => found(files).map(({ messageId }) => messageId);

describe("a gate that was meant to open", () => {
  const turbo = (env) => ({
    ...workflow(["npx turbo run test"], { env }),
    "package.json": manifest({ test: "vitest" }),
    "turbo.json": '{\n"tasks": {\n"test": {} } }',
  });

  test.each([
    ["removed", turbo(ON)],
    ["otherStep", workflow([{ run: "npx prisma migrate deploy", env: ON }, "npx vitest"])],
    ["otherStep", workflow(["export RUN_LIVE=1", "npx vitest"])],
    ["otherStep", workflow(["npx vitest", { run: "echo done", env: ON }])],
    ["otherStep", workflow(["RUN_LIVE=1 npx prisma migrate deploy && npx vitest"])],
    ["otherStep", workflow(["echo RUN_LIVE=1 >> $GITHUB_ENV\nnpx vitest"])],
    [
      "removed",
      {
        ...workflow(["docker compose run app npx vitest"], { env: ON }),
        "compose.yaml": "services:\n  app:\n    build: .\n",
        Dockerfile: "FROM node\nCOPY . .\n",
      },
    ],
    ["otherName", workflow(["npx vitest"], { env: { RUN_LIEV: "1" } })],
    ["otherName", workflow(["npx vitest"], { env: { TOGGLE: "${{ secrets.RUN_LIVE }}" } })],
    [
      "otherValue",
      {
        ...workflow(["RUN_LIVE=true npx vitest"]),
        "test/a.test.ts": gatedOn('$.RUN_LIVE === "1"'),
      },
    ],
    [
      "otherValue",
      { ...workflow(["npx vitest"], { env: { NO_LIVE: false } }), "test/a.test.ts": OPT_OUT },
    ],
    ["removed", { ...turbo(ON), "test/a.test.ts": gatedOn("$.RUN_LIVE || $.RUN_ALL") }],
  ])("is %s in %j", (kind, files) => expect(kinds(files)).toEqual([kind]));

  test("names the line that sets the key and the list that lacks it", () => {
    expect(found(turbo(ON))[0].message).toMatch(
      /ci\.yml:6 sets RUN_LIVE, but Turborepo.* at turbo\.json:3\./,
    );
  });

  test.each([
    ["no job has the key", workflow(["npx vitest"])],
    ["there is no CI", {}],
    [
      "the job turns it off",
      {
        ...workflow(["RUN_LIVE=false npx vitest"]),
        "test/a.test.ts": gatedOn('$.RUN_LIVE === "true"'),
      },
    ],
    ["the job opts out", { ...workflow(["NO_LIVE=1 npx vitest"]), "test/a.test.ts": OPT_OUT }],
    [
      "the key is for another runner's tests",
      workflow([{ run: "npx playwright test", env: ON }, "npx vitest"]),
    ],
    ["the key is for an action", workflow([{ uses: "actions/cache@v4", env: ON }, "npx vitest"])],
    [
      "a later step reads it",
      {
        ...workflow(["npx vitest", { run: "node ship.js", env: ON }]),
        "ship.js": "ship(process.env.RUN_LIVE);",
      },
    ],
    [
      "the near name is a setting of its own",
      {
        ...workflow(["npx vitest"], { env: { RUN_LIVES: "1" } }),
        "src/a.js": "use(process.env.RUN_LIVES);",
      },
    ],
    [
      "the gate also needs a key that no job has",
      { ...turbo(ON), "test/a.test.ts": gatedOn("$.RUN_LIVE && $.RUN_ALL") },
    ],
    [
      "it is skipped in CI on purpose",
      { ...workflow(["npx vitest"]), "test/a.test.ts": gatedOn("!$.CI") },
    ],
  ])("is not one where %s", (_, files) => expect(kinds(files)).toEqual([]));
});

describe("a step whose every test is shut", () => {
  const STEP = workflow(["npx vitest run test/live"]);
  const inFolder = (code, more = {}) =>
    kinds({
      ...STEP,
      "test/a.test.ts": PLAIN,
      "test/live/a.test.ts": `import { test, describe, beforeAll } from "vitest";\n${code.replaceAll("$", "process.env")}`,
      ...more,
    });

  test.each([
    `describe.runIf($.RUN_LIVE)("s", () => { test("a", f); test("b", f); });`,
    `test.runIf($.RUN_LIVE)("a", f); test.runIf($.RUN_LIVE)("b", f); test.skip("c", f);`,
    `const live = $.RUN_LIVE ? describe : describe.skip; live("s", () => { test("a", f); });`,
    `if ($.RUN_LIVE) { test("a", f); }`,
    `test("a", (ctx) => { if (!$.RUN_LIVE) ctx.skip(); });`,
    `describe.runIf($.RUN_LIVE)("s", () => sharedTests());`,
  ])("is reported: %s", (code) => expect(inFolder(code)).toEqual(["hollow"]));

  test.each([
    `test.runIf($.RUN_LIVE)("a", f); test("b", f);`,
    `describe.runIf($.RUN_LIVE)("s", () => { test("a", f); }); describe("t", () => sharedTests());`,
    `test.runIf($.RUN_LIVE)("a", f); test.skipIf($.RUN_LIVE)("b", f);`,
  ])("is not, with a test that runs: %s", (code) => expect(inFolder(code)).toEqual([]));

  const ONE = `test.runIf($.RUN_LIVE)("a", f);`;

  test("a second file that runs is enough, and a helper is no test", () => {
    expect(inFolder(ONE, { "test/live/b.test.ts": PLAIN })).toEqual([]);
    expect(inFolder(ONE, { "test/live/client.ts": "export const client = 1;" })).toEqual([
      "hollow",
    ]);
  });

  test.each(["live", "--dir test/live", "--reporter dot --dir=test/live"])(
    "the filter %s picks them out",
    (filter) => {
      expect(inFolder(ONE, workflow([`npx vitest run ${filter}`]))).toEqual(["hollow"]);
    },
  );

  test("a step that may fail anyway is left alone", () => {
    expect(
      inFolder(ONE, workflow([{ run: "npx vitest run test/live", "continue-on-error": true }])),
    ).toEqual([]);
  });

  test("the runner's configuration says which files the step selects", () => {
    const files = (include) => ({
      ...workflow(["npx vitest run --config vitest.live.config.ts"]),
      "vitest.live.config.ts": `import { defineConfig } from "vitest/config";\nexport default defineConfig({ test: { include: [${include}] } });`,
    });
    expect(inFolder(ONE, files('"test/live/**/*.test.ts"'))).toEqual(["hollow"]);
    expect(inFolder(ONE, files('"test/live/**/*.test.ts", ...more'))).toEqual([]);
  });

  test("one finding names all of a gate's keys", () => {
    const [finding, ...others] = found({
      ...STEP,
      "test/live/a.test.ts": gatedOn("$.LIVE_USER && $.LIVE_PASS"),
    });
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ key: "LIVE_USER", keys: ["LIVE_USER", "LIVE_PASS"] });
    expect(finding.message).toMatch(/ci\.yml:5 .*LIVE_USER and LIVE_PASS/);
  });
});
