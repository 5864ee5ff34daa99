import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";

const READER = "export const size = process.env.KILN_BATCH_SIZE;\n";
const SOURCE = { "src/kiln.js": READER };
const COMPOSE = "services:\n  kiln:\n    build: .\n    environment:\n      KILN_BATCH_SIEZ: 1\n";
const config = (settings) => ({ "livegate.config.json": JSON.stringify(settings) });

async function check(root, ...args) {
  const ran = await livegate(root, "check", "--format", "json", ...args);
  const { findings, unchecked } = ran.json();
  return {
    status: ran.status,
    found: findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`),
    unchecked: unchecked.map(({ file, reason }) => `${file}: ${reason}`),
  };
}
const checkFiles = (files, ...args) => check(createProject(files).root, ...args);
const refused = (...parts) => ({
  status: 2,
  unchecked: expect.arrayContaining([expect.stringMatching(new RegExp(parts.join(".*")))]),
});
const CLEAN = { status: 0, found: [], unchecked: [] };

describe("a file of a known format that cannot be read, with no known key in it", () => {
  test.each([
    ["compose.yaml", COMPOSE.replace("    environment", "\tenvironment")],
    ["docker-compose.yml", "kiln: [\n"],
    ["deploy/pod.yaml", "apiVersion: v1\nkind: Pod\nspec:\n\tcontainers: []\n"],
    [".github/workflows/ci.yml", "on: push\njobs:\n\ttest: {}\n"],
    ["fly.toml", "[env\n"],
    ["package.json", '{ "scripts": { "test": "vitest" }'],
    ["compose.yaml", Buffer.from(COMPOSE, "utf16le")],
  ])("%s is named", async (file, text) => {
    expect(await checkFiles({ ...SOURCE, [file]: text })).toMatchObject(refused(`^${file}: `));
  });

  test("a generator's template is no manifest yet", async () => {
    const template = '{ "name": "a"<% if (typed) { %>, "types": "a.d.ts"<% } %> }';
    expect(await checkFiles({ ...SOURCE, "files/package.json": template })).toEqual(CLEAN);
  });

  test("one past the size limit is known by its name or its start", async () => {
    const padding = "# padding\n".repeat(1_200_000);
    const { unchecked } = await checkFiles({
      ...SOURCE,
      "compose.prod.yaml": padding + COMPOSE,
      "stack.yaml": COMPOSE + padding,
      "pods.yaml": `apiVersion: v1\nkind: Pod\n${padding}`,
      "recording.yaml": `requests: []\n${padding}`,
    });
    expect(unchecked).toEqual(
      ["compose.prod.yaml", "pods.yaml", "stack.yaml"].map(
        (it) => `${it}: it is larger than 10 MB`,
      ),
    );
  });
});

test.each([
  ["an image", `const logo = "data:image/png;base64,${"QUJD".repeat(28_000)}"; ${READER}`],
  ["a table", `const table = [${"[1,2],".repeat(20_000)}];\n${READER}`],
  ["a library", `${"!function(){b();}();".repeat(7000)}\n${READER}`],
])("a script with %s on one line is not taken as minified", async (_, text) => {
  const { found } = await checkFiles({ "src/kiln.js": text, "compose.yaml": COMPOSE });
  expect(found).toEqual(["compose.yaml:5 no-drifted-env-key"]);
});

describe("checking nothing is no pass", () => {
  test.each([
    ["a pattern with a slip", config({ include: ["scr"] }), [], ['"scr" matches no file']],
    ["one of two patterns", config({ include: ["src", "dpeloy"] }), [], ['"dpeloy"']],
    ["all excluded", config({ exclude: ["src"] }), [], ["src/kiln.js", "exclude"]],
    ["all ignored", { ".gitignore": "*" }, [], ["src/kiln.js is ignored by git"]],
    ["an ignored folder", { ".gitignore": "src", "a.js": "" }, ["src"], ["ignored by git"]],
    [
      "an excluded folder",
      { ...config({ exclude: ["src/*.js"] }), "src/README.md": "" },
      ["src"],
      ["^src: ", "exclude"],
    ],
    ["a folder of fixtures", { "fixtures/a.js": "" }, ["fixtures"], ["folder of fixtures"]],
  ])("%s", async (_, files, paths, words) => {
    expect(await checkFiles({ ...SOURCE, ...files }, ...paths)).toMatchObject(refused(...words));
  });

  test("a project with no code", async () => {
    expect(await checkFiles({ "README.md": "" })).toMatchObject(refused("no script"));
  });

  test.each([[[]], [["inner"]], [["inner/src/kiln.js"]]])(
    "a nested repository: %j",
    async (paths) => {
      const project = createProject({ "README.md": "" }, { git: true });
      fs.renameSync(createProject(SOURCE, { git: true }).root, project.path("inner"));
      expect(await check(project.root, ...paths)).toMatchObject(refused("--root inner"));
    },
  );

  test.each([[[]], [["src"]]])("a link out of the root: %j", async (paths) => {
    const project = createProject({});
    fs.symlinkSync(createProject(SOURCE).path("src"), project.path("src"));
    expect(await check(project.root, ...paths)).toMatchObject(refused("src is a link"));
  });

  test("guards say so too", async () => {
    const { root } = createProject({ ...SOURCE, "fixtures/a.js": "" });
    const { status, stdout } = await livegate(root, "guards", "fixtures", "--allow-none");
    expect([status, stdout]).toEqual([2, expect.stringContaining("no file was checked")]);
  });

  test("but a hook may pass prose and excluded files", async () => {
    const files = { ...SOURCE, "docs/a.md": "", "fixtures/a.js": "" };
    expect(await checkFiles(files, "docs", "docs/a.md", "fixtures/a.js")).toEqual(CLEAN);
  });
});

test("an exclude list of only a negation excludes nothing", async () => {
  const files = { ...SOURCE, "compose.yaml": COMPOSE, ...config({ exclude: ["!src/**"] }) };
  expect((await checkFiles(files)).found).toEqual(["compose.yaml:5 no-drifted-env-key"]);
});

describe("with paths, a finding is reported if any of its places is among them", () => {
  const files = { ...SOURCE, "src/too.js": READER, "src/other.js": "", "compose.yaml": COMPOSE };

  test.each([
    ["src/kiln.js", 1],
    ["src/too.js", 1],
    ["src/other.js", 0],
  ])("%s", async (file, count) => {
    const { status, found } = await checkFiles(files, file);
    expect([status, found.length]).toEqual([count, count]);
  });

  test.each([[[]], [["src/a.js"]], [["src/b.js"]]])(
    "a fault that two guards share, once: %j",
    async (paths) => {
      const { found } = await checkFiles(
        `
      -- src/a.js --
      export const fits = () => false;
      -- src/b.js --
      export const fits = () => false;
      -- test/kiln.test.js --
      import { guards } from "eslint-plugin-livegate/test";
      const options = { mustKill: [] };
      test("a", guards("../src/a.js#fits", options, () => {}));
      test("b", guards("../src/b.js#fits", options, () => {}));
      `,
        ...paths,
      );
      expect(found).toEqual(["test/kiln.test.js:2 guard-decorator-shape"]);
    },
  );

  test("a guard's target", async () => {
    const { found } = await checkFiles(
      `
      -- src/kiln.js --
      export const renamed = () => false;
      -- test/kiln.test.js --
      import { guards } from "eslint-plugin-livegate/test";
      test("refuses", guards("../src/kiln.js#fits", () => {}));
      `,
      "src/kiln.js",
    );
    expect(found).toEqual(["test/kiln.test.js:2 guard-decorator-shape"]);
  });
});

describe("a disable comment", () => {
  const above = (rules, code) => `// eslint-disable-next-line ${rules}\n${code}`;
  const DRIFT = "livegate/no-drifted-env-key";
  const disabled = COMPOSE.replace(": 1", `: 1 # eslint-disable-line ${DRIFT}`);

  test.each([
    ["a script", { "src/kiln.js": above(DRIFT, READER) }, "src/kiln.js:1"],
    ["a list of rules", { "src/kiln.js": above(`eqeqeq, ${DRIFT}`, READER) }, "src/kiln.js:1"],
    ["Compose", { ...SOURCE, "compose.yaml": disabled.replace("SIEZ", "SIZE") }, "compose.yaml:5"],
  ])("that is needless is reported: %s", async (_, files, place) => {
    expect(await checkFiles(files)).toMatchObject({
      status: 1,
      found: [`${place} no-stale-exception`],
    });
  });

  test.each([
    ["is needed", { ...SOURCE, "compose.yaml": disabled }],
    [
      "is for a rule that only ESLint has on",
      { "a.js": above("livegate/no-undeclared-env-key", READER) },
    ],
    ["names no rule of ours", { "a.js": `// See livegate/docs.\n${above("", "run();")}` }],
  ])("that %s is not", async (_, files) => {
    expect(await checkFiles(files)).toEqual(CLEAN);
  });

  test("is not called needless while the other file cannot be read", async () => {
    const { status, found } = await checkFiles({
      "src/kiln.js": `${READER}(`,
      "compose.yaml": disabled,
    });
    expect([status, found]).toEqual([2, []]);
  });
});

describe("suppressions", () => {
  const FILE = "eslint-suppressions.json";
  const entry = (file, count = 1) => ({
    [FILE]: JSON.stringify({ [file]: { "livegate/no-drifted-env-key": { count } } }),
  });

  test("one for a deleted file is reported, and can be pruned", async () => {
    const { root } = createProject({ ...SOURCE, ...entry("gone.yaml") });
    expect(await check(root)).toMatchObject(refused("gone.yaml, which no longer exists"));
    expect(await check(root, "--prune-suppressions")).toEqual(CLEAN);
    expect(await check(root)).toEqual(CLEAN);
  });

  test.each([[[]], [["--prune-suppressions"]], [["--prune-suppressions", "compose.yaml"]]])(
    "none is pruned or called unused while a file is unchecked: %j",
    async (args) => {
      const files = {
        "src/kiln.js": `${READER}(`,
        "compose.yaml": COMPOSE,
        ...entry("compose.yaml"),
      };
      const project = createProject(files);
      const { status, unchecked } = await check(project.root, ...args);
      expect([status, unchecked]).toEqual([2, [expect.stringMatching(/^src\/kiln.js: syntax/)]]);
      expect(project.read(FILE)).toBe(files[FILE]);
    },
  );

  test("nor does --suppress-all lower a count then", async () => {
    const broken = { "src/oven.js": "process.env.OVEN_HEAT_LIMIT(;" };
    const project = createProject({
      ...SOURCE,
      ...broken,
      "compose.yaml": COMPOSE,
      ...entry("compose.yaml", 2),
    });
    await check(project.root, "--suppress-all");
    expect(project.read(FILE)).toBe(entry("compose.yaml", 2)[FILE]);
  });
});
