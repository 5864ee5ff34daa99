import { setTimeout } from "node:timers/promises";
import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { run } from "../support/cli.js";
import { eslint, eslintProject, summarize } from "../support/eslint.js";
import { createProject } from "../support/project.js";

const CONSTANT = 'export const URL_ENV = "SHOP_URL";\n';
const USE = "export const url = process.env.SHOP_URL;\n";
const RETYPED = ["use.js:1 livegate/no-retyped-env-key"];
const TRACER = `{ plugins: { trace: { rules: { seen: { create: (c) => (console.error("linted " + c.filename), {}) } } } }, rules: { "trace/seen": 1 } }`;

async function runModule(project, script) {
  return (await run(project.root, process.execPath, ["--input-type=module", "-e", script])).stdout;
}

test("a long-lived ESLint sees another file added, changed and deleted", async () => {
  const project = eslintProject({ "use.js": USE });
  const engine = new ESLint({ cwd: project.root });
  const lintLater = async () => {
    await setTimeout(1100);
    return summarize(project.root, await engine.lintFiles("use.js"));
  };
  expect(await lintLater()).toEqual([]);
  project.write({ "keys.js": CONSTANT });
  expect(await lintLater()).toEqual(RETYPED);
  project.write({ "keys.js": CONSTANT.replace("SHOP_URL", "MENU_DIR") });
  expect(await lintLater()).toEqual([]);
  project.write({ "keys.js": CONSTANT });
  expect(await lintLater()).toEqual(RETYPED);
  project.remove("keys.js");
  expect(await lintLater()).toEqual([]);
});

test("a file that is linted for the first time sees an earlier change too", async () => {
  const project = eslintProject({ "a.js": USE, "b.js": USE });
  const engine = new ESLint({ cwd: project.root });
  expect(summarize(project.root, await engine.lintFiles("a.js"))).toEqual([]);
  project.write({ "keys.js": CONSTANT });
  await setTimeout(1100);
  expect(summarize(project.root, await engine.lintFiles("b.js"))).toHaveLength(1);
});

test("a host that blocks while it waits sees a new root when it lints a file again", async () => {
  const project = eslintProject({ "keys.js": CONSTANT, "inner/use.js": USE });
  const script = `
    import { Linter } from "eslint";
    import livegate from "eslint-plugin-livegate";
    import fs from "node:fs";
    const count = () => new Linter().verify(${JSON.stringify(USE)}, livegate.configs.recommended, "inner/use.js").length;
    console.log(count());
    fs.writeFileSync("inner/livegate.config.json", "{}");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
    console.log(count());`;
  expect(await runModule(project, script)).toBe("1\n0\n");
});

test("the text that ESLint holds counts, and only for that call", async () => {
  const project = eslintProject({ "keys.js": CONSTANT, "use.js": USE });
  const engine = new ESLint({ cwd: project.root });
  const lint = async (file, text) =>
    summarize(project.root, await engine.lintText(text, { filePath: file }));
  expect(await lint("use.js", `\n${USE}`)).toEqual(["use.js:2 livegate/no-retyped-env-key"]);
  expect(await lint("unsaved.js", USE)).toEqual(["unsaved.js:1 livegate/no-retyped-env-key"]);
  expect(await lint("keys.js", "export {};")).toEqual([]);
  expect(await lint("use.js", USE)).toEqual(RETYPED);
  project.write({ "new.js": USE });
  expect(await lint("new.js", USE)).toEqual(["new.js:1 livegate/no-retyped-env-key"]);
});

test("a later run reports what an edit to another file has brought or taken away", async () => {
  const project = eslintProject({ "keys.js": "export {};\n", "use.js": USE });
  const lint = async () => (await eslint(project.root)).found;
  expect(await lint()).toEqual([]);
  project.write({ "keys.js": CONSTANT });
  expect(await lint()).toEqual(RETYPED);
  expect(await lint()).toEqual(RETYPED);
  project.write({ "keys.js": CONSTANT.replace("SHOP_URL", "MENU_DIR") });
  expect(await lint()).toEqual([]);
});

test("a finding that is kept from an earlier run moves with its line, and goes with its cause", async () => {
  const gated =
    'import { test } from "vitest";\ntest.skipIf(!process.env.SHOP_LIVE)("a", () => {});\n';
  const project = eslintProject({
    "a.test.js": gated,
    "livegate.config.json": JSON.stringify({ gates: { report: "all" } }),
  });
  const lint = async () => (await eslint(project.root)).found;
  expect(await lint()).toEqual(["a.test.js:2 livegate/no-host-env-gate"]);
  expect(await lint()).toEqual(["a.test.js:2 livegate/no-host-env-gate"]);
  project.write({ "a.test.js": `\n${gated}` });
  expect(await lint()).toEqual(["a.test.js:3 livegate/no-host-env-gate"]);
  project.write({ "livegate.config.json": "{}" });
  expect(await lint()).toEqual([]);
});

test("a kept finding has the fix and the suggestions of a fresh one", async () => {
  const files = {
    "keys.js": CONSTANT,
    "use.js": `${USE}export const dir = process.env.MENU_UPLOAD_DIR;\n`,
    ".env.example": "MENU_UPLAOD_DIR=\n",
    ".github/workflows/ci.yml":
      "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npx eslint . | tee log\n",
  };
  const presets = "livegate.configs.recommended, livegate.configs.deployment";
  const { root } = eslintProject(files, presets);
  const lint = async () => (await eslint(root)).json().flatMap(({ messages }) => messages);
  const fresh = await lint();
  expect(fresh.filter(({ fix, suggestions }) => fix ?? suggestions)).toHaveLength(3);
  expect(await lint()).toEqual(fresh);
});

test("a rule that was off in an earlier run is not taken to have found nothing", async () => {
  const project = eslintProject({ "keys.js": CONSTANT, "use.js": USE });
  const off = ["--rule", "livegate/no-retyped-env-key: off"];
  expect((await eslint(project.root, ...off)).found).toEqual([]);
  expect((await eslint(project.root)).found).toEqual(RETYPED);
});

test("--cache reports in an unchanged file when another gains the constant, and otherwise holds", async () => {
  const project = eslintProject(
    { "keys.js": "export {};\n", "use.js": USE },
    `livegate.configs.recommended, ${TRACER}`,
  );
  expect((await eslint(project.root, "--cache")).found).toEqual([]);
  project.write({ "keys.js": CONSTANT });
  expect((await eslint(project.root, "--cache")).found).toEqual(RETYPED);

  project.write({ "keys.js": `${CONSTANT}export const more = process.env.MENU_DIR;\n` });
  const { found, stderr } = await eslint(project.root, "--cache");
  expect(found).toEqual(RETYPED);
  expect(stderr).toContain("keys.js");
  expect(stderr).not.toContain("use.js");
});

test.each([
  ["another project", () => eslintProject({ "own.js": "" })],
  ["a folder with no project", () => createProject({}, { link: ["eslint"] })],
])("the cache is right, and is used, when the process runs in %s", async (_, elsewhere) => {
  const { root: cwd } = elsewhere();
  // No frame of the stack is in `eslint.config.mjs` when the preset is taken.
  const project = eslintProject({ "use.js": USE }, '...(await import("./shared.mjs")).default');
  project.write({
    "shared.mjs": `import livegate from "eslint-plugin-livegate"; export default [livegate.configs.recommended, ${TRACER}];`,
  });
  const script = `
    const { ESLint } = require("eslint");
    new ESLint({ cwd: process.argv[1], cache: true }).lintFiles("use.js").then((all) => console.log(JSON.stringify(all)));`;
  const lint = async () => {
    const { json, stderr } = await run(cwd, process.execPath, ["-e", script, project.root]);
    return { found: summarize(project.root, json()), isCached: !stderr.includes("use.js") };
  };
  expect(await lint()).toEqual({ found: [], isCached: false });
  project.write({ "keys.js": CONSTANT });
  expect(await lint()).toEqual({ found: RETYPED, isCached: false });
  expect(await lint()).toEqual({ found: RETYPED, isCached: true });
  project.remove("keys.js");
  expect(await lint()).toEqual({ found: [], isCached: false });
});

test("--concurrency finds the same, and its workers agree on the cache", async () => {
  const uses = Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [`use${index}.js`, USE]),
  );
  const project = eslintProject(uses);
  expect((await eslint(project.root, "--cache", "--concurrency", "3")).found).toEqual([]);
  project.write({ "keys.js": CONSTANT });
  const { found } = await eslint(project.root, "--cache", "--concurrency", "3");
  expect(found).toHaveLength(12);
  expect((await eslint(project.root)).found).toEqual(found);
});
