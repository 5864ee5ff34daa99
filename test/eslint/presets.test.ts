import fs from "node:fs";
import { expect, test } from "vitest";
import { SERVICE } from "../checks/supply/support.js";
import { eslint, eslintProject } from "../support/eslint.js";

const BOTH = "livegate.configs.recommended, livegate.configs.deployment";
const DRIFT = "livegate/no-drifted-env-key";
const FILES = {
  "app.js": "export default [process.env.SHOP_QUEUE_URL, process.env.SHOP_RETRY_LIMIT];\n",
  ".env.example": "SHOP_QUEU_URL=a\n",
  // As JavaScript, this is a chain of labels.
  "compose.yaml": "services:\n  app:\n    environment:\n      SHOP_RETRY_LIMT: a\n",
};
const EXPECTED = [`.env.example:1 ${DRIFT}`, `compose.yaml:4 ${DRIFT}`];

test("recommended claims no file that is not JavaScript", async () => {
  expect((await eslint(eslintProject(FILES).root)).found).toEqual([]);
});

test("deployment reports in other files, and no unscoped rule runs on them", async () => {
  const crashes = `{ plugins: { typed: { rules: { needs: { create(c) { if (!/js$/.test(c.filename)) throw new Error("no types"); return {}; } } } } }, rules: { "typed/needs": 2 } }`;
  const globals = "{ languageOptions: { globals: { process: false } } }";
  const project = eslintProject(
    {
      ...FILES,
      "package.json": "{}",
      "livegate.config.jsonc": '// why\n{ "keys": { "external": { "SHOP_GONE": "old" } } }',
    },
    `${BOTH}, js.configs.recommended, ${globals}, ${crashes}`,
  );
  expect((await eslint(project.root)).found).toEqual([
    ...EXPECTED,
    "livegate.config.jsonc:2 livegate/no-stale-exception",
  ]);
});

test("deployment claims no link that leads to no file, on which ESLint would stop", async () => {
  const project = eslintProject({ ...FILES, "web/a.txt": "" }, BOTH);
  fs.symlinkSync("../.env", project.path("web/.env"));
  fs.symlinkSync("web", project.path("local.env"));
  expect((await eslint(project.root)).found).toEqual(EXPECTED);
});

test("the user's own YAML rules still run, once, whichever block comes first", async () => {
  const yaml = `{ files: ["**/*.yaml"], languageOptions: { parser: (await import("yaml-eslint-parser")) }, rules: { "no-restricted-syntax": [2, "YAMLScalar[value='app']"] } }`;
  for (const blocks of [`${BOTH}, ${yaml}`, `${yaml}, ${BOTH}`]) {
    const project = eslintProject(FILES, blocks, ["yaml-eslint-parser"]);
    expect((await eslint(project.root)).found).toEqual(
      [...EXPECTED, "compose.yaml:2 no-restricted-syntax"].sort(),
    );
  }
});

test("a disable comment and a configured severity hold in those files", async () => {
  const project = eslintProject(
    {
      ...FILES,
      ".env.example": `# eslint-disable-next-line ${DRIFT} -- for old installs\nSHOP_QUEU_URL=a\n`,
      "livegate.config.json": '{ "rules": { "no-drifted-env-key": "warn" } }',
    },
    BOTH,
  );
  const { found, status } = await eslint(project.root);
  expect([found, status]).toEqual([[`compose.yaml:4 ${DRIFT}`], 0]);
});

test("a key that a service lacks is reported in Compose, with its suggestion", async () => {
  const project = eslintProject(
    { ...SERVICE, "src/main.ts": 'if (!process.env.SHOP_URL) throw new Error("no URL");\n' },
    BOTH,
  );
  const { found, json } = await eslint(project.root);
  expect(found).toEqual(["compose.yaml:2 livegate/no-unsupplied-env-key"]);
  const [{ fix }] = json().flatMap(({ messages }) => messages)[0].suggestions;
  const text = SERVICE["compose.yaml"];
  project.write({
    "compose.yaml": text.slice(0, fix.range[0]) + fix.text + text.slice(fix.range[1]),
  });
  expect((await eslint(project.root)).found).toEqual([]);
});

test("strict adds its rules", async () => {
  const project = eslintProject(
    { "a.js": "export default process.env.SHOP_THEME;\n" },
    "livegate.configs.strict",
  );
  expect((await eslint(project.root)).found).toEqual(["a.js:1 livegate/no-undeclared-env-key"]);
});

test("a bad configuration is one error in a file, and names the setting", async () => {
  const project = eslintProject({ "a.js": "", "livegate.config.jsonc": '{ "kyes": {} }' });
  const result = await eslint(project.root, "a.js");
  expect(result.status).toBe(1);
  expect(result.json()[0].messages).toMatchObject([
    { severity: 2, message: expect.stringMatching(/livegate\.config\.jsonc:1.*kyes/) },
  ]);
});

test("settings.livegate.root picks the project", async () => {
  const files = {
    "keys.js": 'export const URL_ENV = "SHOP_URL";',
    "app/use.js": "export default process.env.SHOP_URL;",
  };
  expect((await eslint(eslintProject(files).root)).found).toHaveLength(1);
  const narrowed = eslintProject(
    files,
    'livegate.configs.recommended, { settings: { livegate: { root: "app" } } }',
  );
  expect((await eslint(narrowed.root, "--cache")).found).toEqual([]);
});

test("a processor's fragment is not taken for a file", async () => {
  const blocks = `livegate.configs.recommended, { files: ["**/*.md"], processor: { preprocess: (text) => [{ text, filename: "0.js" }], postprocess: (all) => all.flat() } }`;
  const project = eslintProject(
    { "keys.js": 'export const URL_ENV = "SHOP_URL";', "a.md": "process.env.SHOP_URL" },
    blocks,
  );
  expect((await eslint(project.root)).found).toEqual([]);
});

test("--fix is given no fix for a file that ESLint could not write back exactly", async () => {
  const bytes = Buffer.from("// café\nexport const url = process.env.SHOP_URL;\n", "latin1");
  const project = eslintProject({
    "keys.js": 'export const URL_ENV = "SHOP_URL";',
    "use.js": bytes,
  });
  const { found } = await eslint(project.root, "--fix");
  expect(found).toEqual(["use.js:2 livegate/no-retyped-env-key"]);
  expect(fs.readFileSync(project.path("use.js"))).toEqual(bytes);
});
