import fs from "node:fs";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { CHECKS } from "#checks/all";
import { keysOf } from "#model/keys/keys";
import { Project } from "#model/registry/project";
import { cacheFileOf } from "#sources/cache";
import { createProject } from "../support/project.js";

const parsed = vi.hoisted(() => []);
vi.mock("#languages/javascript/parse", async (original) => {
  const real = await original();
  return {
    ...real,
    parseScript: (file, text) => (parsed.push(file), real.parseScript(file, text)),
  };
});

const FILES = `
  -- keys.ts --
  export const URL_ENV = "SHOP_URL";
  -- use.ts --
  export const url = process.env.SHOP_URL;
  -- other.ts --
  export const status = "ALL_DONE";
`;

/** Everything that a registry answers. */
function answers(registry) {
  const keys = keysOf(registry);
  const found = registry.files.flatMap((file) =>
    Object.values(CHECKS).map((check) => [file, check(registry, file)]),
  );
  return JSON.parse(
    JSON.stringify([registry.files, keys.keys.toSorted().map((key) => keys.placesOf(key)), found]),
  );
}

function runOnce(root) {
  const project = new Project(root);
  const result = answers(project.registry);
  project.save();
  return result;
}

test("a file is parsed once, only if it matters, and not again while the cache holds it", () => {
  const { root } = createProject(FILES);
  parsed.length = 0;
  const first = runOnce(root);
  expect(parsed.toSorted()).toEqual(["keys.ts", "use.ts"]);
  parsed.length = 0;
  expect(runOnce(root)).toEqual(first);
  expect(parsed).toEqual([]);
});

test.each([
  ["cut short", (text) => text.slice(0, -20)],
  ["empty", () => ""],
  ["changed inside", (text) => text.replaceAll("SHOP_URL", "SHOP_URI")],
  [
    "from another version",
    (text) => text.replace(/^livegate \S+/, "livegate 0.0.0").replaceAll("use.ts", "was.ts"),
  ],
])("a cache that is %s changes no result", (_name, damage) => {
  const { root } = createProject(FILES);
  const first = runOnce(root);
  fs.writeFileSync(cacheFileOf(root), damage(fs.readFileSync(cacheFileOf(root), "utf8")));
  expect(runOnce(root)).toEqual(first);
});

test("a cache that cannot be written changes no result", () => {
  const project = createProject(FILES);
  project.write({ "node_modules/.cache": "a file where the folder should be" });
  expect(runOnce(project.root)).toEqual(
    answers(new Project(project.root, { cache: false }).registry),
  );
});

test("a refresh that finds nothing new keeps the registry, and with it all that was worked out", () => {
  const project = new Project(createProject(FILES).root);
  expect(project.refresh()).toBe(project.refresh());
});

test.each([false, true])("what .gitignore names is not read (in git: %s)", (git) => {
  const { root } = createProject(
    {
      ".gitignore": "*.local\r\nbuild/\r\n",
      "app/.gitignore": "!keep.local\n/private.ts",
      "app/keep.local": "",
      "app/drop.local": "",
      "app/private.ts": "",
      "app/deep/private.ts": "",
      "build/a.js": "",
      "node_modules/a/index.js": "",
      "test/fixtures/a.ts": "",
    },
    { git },
  );
  expect(new Project(root).registry.files).toEqual([
    ".gitignore",
    "app/.gitignore",
    "app/deep/private.ts",
    "app/keep.local",
  ]);
});

const key = fc.constantFrom(
  "SHOP_QUEUE_URL",
  "SHOP_QUEU_URL",
  "SHOP_URL_QUEUE",
  "SHOP_RETRY_LIMIT",
  "SHOP_RETRY_LIMITS",
);
const module = fc.constantFrom("a", "b", "c");
const statement = fc.oneof(
  key.map((name) => `process.env.${name};`),
  key.map((name) => `process.env.${name} = "1";`),
  key.map((name) => `log("${name}");`),
  key.map((name) => `export const name = "${name}";`),
  key.map((name) => `export const ${name}_ENV = "${name}";`),
  fc.constantFrom("export const get = (key) => process.env[key];", "", "broken ("),
  module.map((from) => `export * from "./${from}.js";`),
  module.map((from) => `import { name as held } from "./${from}.js"; process.env[held];`),
  fc
    .tuple(module, key)
    .map(([from, name]) => `import { get as read } from "./${from}.js"; read("${name}");`),
);
const change = fc.oneof(
  fc.tuple(
    module.map((name) => `${name}.ts`),
    fc.option(fc.array(statement, { maxLength: 3 }).map((lines) => lines.join("\n"))),
  ),
  fc.tuple(fc.constant(".env.example"), fc.option(key.map((name) => `${name}=1`))),
);

test("an updated, a cached and an unsaved registry each equal a fresh one", () => {
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 8 }), (changes) => {
      const folder = createProject({});
      const live = new Project(folder.root);
      for (const [file, text] of changes) {
        live.refresh();
        const unsaved =
          text === null ? undefined : answers(live.withTexts(new Map([[file, text]])));
        if (text === null) fs.rmSync(folder.path(file), { force: true });
        else folder.write({ [file]: text });
        const fresh = answers(new Project(folder.root, { cache: false }).registry);
        expect(answers(live.refresh())).toEqual(fresh);
        expect(runOnce(folder.root)).toEqual(fresh);
        expect(unsaved ?? fresh).toEqual(fresh);
      }
    }),
    { seed: 20261, numRuns: 40 },
  );
});

test("a project reads only through its source", () => {
  const files = {
    "a.js": "process.env.SHOP_URL;",
    "b.js": "",
    "livegate.config.json": '{ "exclude": ["b.js"] }',
  };
  const source = {
    list: () => ({ files: Object.keys(files), unreadable: [] }),
    stamp: (file) => (file in files ? { version: files[file], isLink: false } : undefined),
    read: (file) => (file in files ? Buffer.from(files[file]) : undefined),
  };
  const project = new Project(createProject({ "c.js": "" }).root, { cache: false, source });
  expect(project.registry.files).toEqual(["a.js", "livegate.config.json"]);
  files["a.js"] = "process.env.SHOP_HOST;";
  expect(project.refresh().facts("a.js").sites).toMatchObject([{ key: "SHOP_HOST" }]);
});
