import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parseConfig } from "#config/parse";
import { livegate, run } from "../support/cli.js";
import { createProject } from "../support/project.js";

const CONFIG = "livegate.config.jsonc";
const APP = {
  "package.json": `{\n  "type": "module"\n}\n`,
  "src/app.js": `export const { KILN_DB_URL, KILN_FIRING_TIMEOUT, KILN_HOOK_SECRET } = process.env;\n`,
};

describe("with ESLint", () => {
  const ESLINT = { ...APP, "eslint.config.js": `\uFEFFexport default [\n  { rules: {} },\n];\n` };

  test("it wires both presets, once, and ESLint then reports in any file", async () => {
    const project = createProject(
      { ...ESLINT, ".env.example": "KILN_FIRING_TIMOUT=5\n" },
      { link: ["eslint", "eslint-plugin-livegate"] },
    );
    const { status, stdout } = await livegate(project.root, "init");
    expect(status).toBe(0);
    expect(stdout).toContain(
      `Change eslint.config.js\n  + import livegate from "eslint-plugin-livegate";\n  +\n  +   livegate.configs.recommended,\n  +   livegate.configs.deployment,\n`,
    );
    expect(stdout).toMatch(/npm pack \S+ && npm install -D \.\/eslint-plugin-livegate-.*tgz/);
    expect(project.read("eslint.config.js")).toMatch(/^\uFEFFimport /);

    const eslint = await run(project.root, process.execPath, ["node_modules/eslint/bin/eslint.js"]);
    expect(eslint.stdout).toMatch(/\.env\.example\n.*livegate\/no-drifted-env-key/);
    expect((await livegate(project.root, "init")).stdout).toContain("nothing to change");
  });

  test("--dry-run writes nothing", async () => {
    const project = createProject(ESLINT);
    expect((await livegate(project.root, "init", "--dry-run")).stdout).toContain(
      "configs.deployment",
    );
    expect(project.read("eslint.config.js")).toBe(ESLINT["eslint.config.js"]);
  });

  test.each(["export default [", `export { default } from "shared";`])(
    "%s is left, with instructions",
    async (text) => {
      const project = createProject({ ...APP, "eslint.config.js": text });
      expect((await livegate(project.root, "init")).stdout).toContain("Add both presets by hand");
      expect(project.read("eslint.config.js")).toBe(text);
    },
  );

  test("a file that is not UTF-8 is left alone, with the cause", async () => {
    const bytes = Buffer.from("// café\nexport default [];\n", "latin1");
    const project = createProject({ ...APP, "eslint.config.js": bytes });
    const { status, stderr } = await livegate(project.root, "init");
    expect([status, stderr]).toEqual([2, expect.stringContaining("save it as UTF-8")]);
    expect(fs.readFileSync(project.path("eslint.config.js"))).toEqual(bytes);
  });
});

test("with oxlint it adds the plugin and a script", async () => {
  const project = createProject({
    ...APP,
    "package.json": `{ "devDependencies": { "oxlint": "1" } }`,
  });
  await livegate(project.root, "init");
  expect(JSON.parse(project.read(".oxlintrc.json")).jsPlugins).toEqual(["eslint-plugin-livegate"]);
  expect(JSON.parse(project.read("package.json")).scripts).toEqual({ livegate: "livegate check" });
});

test("with no linter it adds only a script", async () => {
  const project = createProject({ ...APP, "pnpm-lock.yaml": "" });
  expect((await livegate(project.root, "init")).stdout).toContain(
    "pnpm add -D ./eslint-plugin-livegate-",
  );
  expect(JSON.parse(project.read("package.json")).scripts).toEqual({ livegate: "livegate check" });
  expect(fs.readdirSync(project.root)).toEqual([
    "node_modules",
    "package.json",
    "pnpm-lock.yaml",
    "src",
  ]);
});

describe("it fits what it finds", () => {
  const CHECK = "livegate check --staged --max-warnings 0";
  const WORKFLOW = ".github/workflows/livegate.yml";

  test("Biome, husky and GitHub Actions: each change is shown, and made once", async () => {
    const project = createProject({
      ...APP,
      ...{ "biome.json": "{}", "pnpm-lock.yaml": "", ".husky/pre-commit": "npx lint-staged" },
      ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    steps:\n      - run: pnpm build\n",
    });
    const { stdout } = await livegate(project.root, "init");
    expect(stdout).toMatch(/^Change .husky\/pre-commit\n[^]*^Create .github[^]*^Wrote /m);
    expect(stdout.replaceAll("eslint-plugin-livegate", "")).not.toMatch(/eslint/i);
    expect(project.read(".husky/pre-commit")).toBe(`npx lint-staged\npnpm exec ${CHECK}\n`);
    expect(project.read(WORKFLOW)).toMatch(/pnpm install.*\n.*pnpm exec livegate check --base/);
    expect((await livegate(project.root, "init")).stdout).toContain("nothing to change");
    expect((await livegate(project.root, "check")).status).toBe(0);
  });

  test("in a hook that may end early, the check comes first", async () => {
    const head = '#!/bin/sh\r\n. "$(dirname "$0")/_/husky.sh"\r\n';
    const project = createProject({ ...APP, ".husky/pre-commit": `${head}exec make lint\r\n` });
    await livegate(project.root, "init");
    expect(project.read(".husky/pre-commit")).toBe(
      `${head}npx --no-install ${CHECK}\r\nexec make lint\r\n`,
    );
  });

  test("lint-staged keeps its own commands", async () => {
    const manifest = JSON.stringify({ "lint-staged": { "*": "biome check" } });
    const project = createProject({ "package.json": manifest });
    await livegate(project.root, "init");
    expect(JSON.parse(project.read("package.json"))).toEqual({
      "lint-staged": { "*": "biome check", "**/*": CHECK },
      scripts: { livegate: "livegate check" },
    });
  });

  test.each(["lefthook.yml", "lint-staged.config.js", ".gitlab-ci.yml"])(
    "%s is left, with the line to add",
    async (file) => {
      const project = createProject({ ...APP, [file]: "" });
      const { stdout } = await livegate(project.root, "init");
      expect(stdout).toMatch(new RegExp(`${file}.*:\\n\\n  npx --no-install livegate check --`));
      expect(project.read(file)).toBe("");
    },
  );
});

describe("proposals", () => {
  const DEPLOYED = `
    -- compose.yaml --
    services:
      api:
        build: .
        environment: [KILN_DB_URL, KILN_FIRING_TIMEOUT, KILN_HOOK_SECRET]
      db:
        image: postgres
        environment: [POSTGRES_USER, POSTGRES_DB]
    -- vm/kiln.service --
    [Service]
    Environment=KILN_DB_URL=a KILN_FIRING_TIMEOUT=1
    -- test/speed.test.js --
    import { test } from "vitest";
    test.runIf(process.env.RUN_BENCHMARKS)("fires a full load", () => {});
  `;

  test("change nothing until they are uncommented, and then work", async () => {
    const project = createProject(APP);
    project.write(DEPLOYED);
    await livegate(project.root, "init");
    const proposed = project.read(CONFIG);
    expect(parseConfig(CONFIG, proposed)).toMatchObject({ parity: [], gates: { optIn: [] } });

    const accepted = proposed.replaceAll(/^ *\/\/ /gm, "");
    project.write({ [CONFIG]: accepted });
    const { findings, unchecked } = (
      await livegate(project.root, "check", "--format", "json")
    ).json();
    expect({ findings, unchecked }).toMatchObject({
      findings: [{ rule: "backend-parity", key: "KILN_HOOK_SECRET" }],
      unchecked: [],
    });
  });

  test("are only printed when there is a configuration", async () => {
    const config = '{ "gates": { "report": "dormant" } }';
    const project = createProject({ ...APP, "livegate.config.json": config });
    project.write(DEPLOYED);
    const { stdout } = await livegate(project.root, "init");
    expect(stdout).toContain(`"compose": { "files": ["compose.yaml"], "service": "api" }`);
    expect(stdout).toContain('"RUN_BENCHMARKS": ""');
    expect(project.read("livegate.config.json")).toBe(config);
    expect(fs.existsSync(project.path(CONFIG))).toBe(false);
  });
});
