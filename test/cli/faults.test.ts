import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { readEntry } from "#model/registry/read-entry";
import { cacheFileOf } from "#sources/cache";
import { DiskSource } from "#sources/disk-source";
import { BIN, livegate, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";

const KEYS = { "keys.ts": 'export const URL_ENV = "SHOP_URL";\n' };
const USE = "export const url = process.env.SHOP_URL;\n";
const BASE = { ...KEYS, "use.ts": USE };
const many = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`m/${index}.ts`, USE]));

function outcome({ status, stdout }) {
  const { findings, unchecked } = JSON.parse(stdout);
  return {
    status,
    found: findings.map(({ file }) => file),
    unchecked: unchecked.map(({ file, reason }) => `${file}: ${reason}`),
  };
}
const check = async (root) => outcome(await livegate(root, "--format", "json"));
const SOUND = { status: 0, found: ["use.ts"], unchecked: [] };

describe("the cache", () => {
  test("eight runs at once agree, and leave it sound", async () => {
    const { root } = createProject({ ...KEYS, ...many(50) });
    const results = await Promise.all(Array.from({ length: 8 }, () => check(root)));
    for (const { found } of [...results, await check(root)]) expect(found).toHaveLength(50);
    expect(fs.readdirSync(path.dirname(cacheFileOf(root)))).toEqual([
      "facts",
      "facts-now-commands",
      "facts-now-keys",
    ]);
  });

  test("a run that is killed half way through writing it does no harm", async () => {
    const project = createProject(BASE);
    await check(project.root);
    const before = fs.readFileSync(cacheFileOf(project.root));
    project.write({
      "more.ts": USE,
      "node_modules/kill.cjs": `const fs = require("fs"), write = fs.writeFileSync;
        fs.writeFileSync = (file, data) => { write(file, data.slice(0, data.length / 2)); process.kill(process.pid, "SIGKILL"); };`,
    });
    const killed = await run(project.root, process.execPath, [
      "-r",
      "./node_modules/kill.cjs",
      BIN,
    ]);
    expect(killed.status).not.toBe(0);
    expect(fs.readFileSync(cacheFileOf(project.root))).toEqual(before);
    expect((await check(project.root)).found).toEqual(["more.ts", "use.ts"]);
  });
});

test("enough files for worker threads give the same findings", async () => {
  expect((await check(createProject({ ...KEYS, ...many(1300) }).root)).found).toHaveLength(1300);
});

describe.skipIf(process.platform === "win32")("without permission", () => {
  // The superuser may read anything, so there the command gives its rights up once it is loaded.
  const asUser = (root) => {
    const drop = `
      const { main } = await import(${JSON.stringify(path.join(CHECKOUT, "dist/packages/cli/main.js"))});
      if (process.getuid() === 0) {
        const write = process.stdout.write; process.stdout.write = () => true;
        await main(["--no-cache"]); process.stdout.write = write;
        process.setuid(65534);
      }
      process.exitCode = await main(["--format", "json"]);`;
    return run(root, process.execPath, ["--input-type=module", "-e", drop]).then(outcome);
  };

  test("a read-only checkout is checked", async () => {
    const project = createProject(BASE);
    for (const folder of ["node_modules", "."]) fs.chmodSync(project.path(folder), 0o555);
    const result = await asUser(project.root);
    for (const folder of ["node_modules", "."]) fs.chmodSync(project.path(folder), 0o755);
    expect(result).toEqual(SOUND);
  });

  test("an unreadable file or folder is named", async () => {
    const project = createProject({ ...BASE, "shut.ts": USE, "shut/a.ts": USE, "notes.txt": "" });
    fs.chmodSync(project.root, 0o755);
    for (const name of ["shut.ts", "shut", "notes.txt"]) fs.chmodSync(project.path(name), 0);
    const result = await asUser(project.root);
    fs.chmodSync(project.path("shut"), 0o755);
    expect(result).toEqual({
      status: 2,
      found: ["use.ts"],
      unchecked: [
        "shut: the folder cannot be read (EACCES)",
        "shut.ts: it cannot be read (EACCES)",
      ],
    });
  });
});

test.each([false, true])(
  "links that loop, dangle or leave the root are not followed (in git: %s)",
  async (git) => {
    const outside = createProject({ "a.ts": USE, ".env": "SHOP_ULR=1" });
    const project = createProject(BASE, { git });
    const links = {
      loop: ".",
      "self.ts": "self.ts",
      "gone.ts": "nowhere",
      out: outside.root,
      "out.ts": outside.path("a.ts"),
      ".env": outside.path(".env"),
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, project.path(name));
    expect(await check(project.root)).toEqual(SOUND);
  },
);

test("a file that vanishes after it was listed is left out", async () => {
  const project = createProject({ ...BASE, "gone.ts": USE }, { git: true });
  execFileSync("git", ["add", "."], { cwd: project.root });
  project.remove("gone.ts");
  expect(await check(project.root)).toEqual(SOUND);
  const stale = { file: "gone.ts", stamp: "", knownHash: "old" };
  expect(readEntry(new DiskSource(project.root), stale)).toBeUndefined();
});

test("other encodings are read; binary and minified files are passed over", async () => {
  const { root } = createProject({
    ...KEYS,
    "big-endian.ts": Buffer.from(`\uFEFF${USE}`, "utf16le").swap16(),
    "latin.ts": Buffer.from(`// café\n${USE}`, "latin1"),
    "little-endian.ts": Buffer.from(`\uFEFF${USE}`, "utf16le"),
    "video.ts": Buffer.concat([Buffer.alloc(500), Buffer.from("process.env.SHOP_URL (")]),
    "bundle.js": "use(process.env.SHOP_URL);".repeat(10_000),
  });
  expect(await check(root)).toEqual({
    ...SOUND,
    found: ["big-endian.ts", "latin.ts", "little-endian.ts"],
  });
});

test("a no-break space that breaks a file is named", async () => {
  const { root } = createProject({ ...BASE, "fly.toml": '[env]\nSHOP_URL\u00A0= "a"\n' });
  expect((await check(root)).unchecked).toEqual([expect.stringMatching(/line 2.*no-break space/)]);
});

test("a file past the size limit is named", async () => {
  const padding = "// padding\n".repeat(1_100_000);
  const { root } = createProject({ ...BASE, "huge.ts": USE + padding, "huge.log": padding });
  expect((await check(root)).unchecked).toEqual(["huge.ts: it is larger than 10 MB"]);
});

const NESTINGS = {
  brackets: (n) => `${"[".repeat(n)}${"]".repeat(n)}`,
  "lists with commas": (n) => `${"[1,".repeat(n)}${"]".repeat(n)}`,
  objects: (n) => `${"{a:".repeat(n)}1${"}".repeat(n)}`,
  sums: (n) => `1${"\n+1".repeat(n)}`,
  negations: (n) => `${"!".repeat(n)}1`,
  members: (n) => `a${".a".repeat(n)}`,
  calls: (n) => `a${"(1,1)".repeat(n)}`,
  conditions: (n) => `${"a?b:".repeat(n)}c`,
  arrows: (n) => `${"a=>".repeat(n)}c`,
  templates: (n) => `${"`${".repeat(n)}1${"}`".repeat(n)}`,
  elements: (n) => `${"<a>".repeat(n)}${"</a>".repeat(n)}`,
  "else branches": (n) => `() => {${"if (a) b; else ".repeat(n)}c}`,
  "else blocks": (n) => `() => {${"if (a) {b}\nelse ".repeat(n)}c}`,
  labels: (n) => `() => {${Array.from({ length: n }, (_, index) => `a${index}:`).join("")}c}`,
  generics: (n) => `a as ${"A<".repeat(n)}B${">".repeat(n)}`,
  "bare ifs": (n) => `() => {${"if (a)\n".repeat(n)}c}`,
};

test.each([300, 900, 4500, 60_000])(
  "nesting of %i ends in a report, not a crash",
  async (depth) => {
    const deep = Object.entries(NESTINGS).map(([name, make]) => [
      `${name}.tsx`,
      `${USE}const deep = ${make(depth)};`,
    ]);
    const { found, unchecked } = await check(
      createProject({ ...KEYS, ...Object.fromEntries(deep) }).root,
    );
    expect(found.length + unchecked.length).toBe(deep.length);
    if (depth === 300) expect(unchecked).toEqual([]);
    for (const line of unchecked) expect(line).toContain("nests");
  },
);

test("imports, aliases and configurations that are circular come to an end", async () => {
  const { root } = createProject({
    ...BASE,
    "tsconfig.json": '{ "extends": "./tsconfig.json" }',
    "a.ts":
      'export * from "./b"; export { x } from "./b"; import { B } from "./b"; export class A extends B {}',
    "b.ts":
      'export * from "./a"; export { x } from "./a"; import { A } from "./a"; export class B extends A {}',
    "c.ts":
      'import { x, y, A } from "./a"; import z from "z"; const p = q, q = p; [x, y, A.k, p, z].map((k) => process.env[k]);',
  });
  expect(await check(root)).toEqual(SOUND);
});

test.each([false, true])("odd paths are reported and can be named (in git: %s)", async (git) => {
  const files = ["app/[id]/(main) page.ts", "日本語/ключ.ts", "constructor/__proto__.ts"];
  const { root } = createProject(
    { ...BASE, ...Object.fromEntries(files.map((file) => [file, USE])) },
    { git },
  );
  expect(outcome(await livegate(root, "--format", "json", ...files)).found).toEqual(
    files.toSorted(),
  );
});

test("a file's name and text cannot drive the terminal", async () => {
  const { stdout } = await livegate(
    createProject({ ...KEYS, "a\u202e.ts": `${USE.trim()} /* \x1b[2J */` }).root,
  );
  expect(stdout).toContain("no-retyped-env-key");
  for (const control of ["\x1b", "\u202e"]) expect(stdout).not.toContain(control);
});

test.each(["text", "json"])("nor can it give a CI log a command, in %s", async (format) => {
  const names = ["::notice::x.ts", " ::error::y.ts", "a##[error]z.ts"];
  const files = Object.fromEntries(names.map((name) => [name, USE]));
  const ran = await livegate(createProject({ ...KEYS, ...files }).root, "--format", format);
  expect(ran.stdout).toContain("notice::x.ts");
  expect(ran.stdout).not.toMatch(/^\s*::|##\[/m);
  if (format === "json") expect(outcome(ran).found).toEqual(names.toSorted());
});

describe("git", () => {
  const git = (cwd, ...args) =>
    execFileSync(
      "git",
      [
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.com",
        "-c",
        "protocol.file.allow=always",
        ...args,
      ],
      { cwd, stdio: "pipe" },
    );
  const committed = (files) => {
    const project = createProject(files, { git: true });
    git(project.root, "add", ".");
    git(project.root, "commit", "-m", "start");
    return project;
  };

  test("is not needed", async () => {
    const { root } = createProject(BASE, { git: true });
    expect(
      outcome(await run(root, process.execPath, [BIN, "--format", "json"], { PATH: "" })),
    ).toEqual(SOUND);
  });

  test("a worktree is a root of its own", async () => {
    const tree = createProject({}).path("tree");
    git(committed(BASE).root, "worktree", "add", tree);
    expect(outcome(await livegate(tree, "--format", "json", "--no-cache"))).toEqual(SOUND);
  });

  test("a submodule is another project", async () => {
    const project = committed(BASE);
    git(project.root, "submodule", "add", committed({ "other.ts": USE }).root, "inner");
    expect(await check(project.root)).toEqual(SOUND);
    expect(
      outcome(await livegate(project.path("inner"), "--format", "json", "--no-cache")).found,
    ).toEqual([]);
  });
});

test("a closed pipe keeps the exit status and prints no error", async () => {
  const { root } = createProject({ ...KEYS, ...many(400) });
  const child = spawn(process.execPath, [BIN, "--max-warnings", "0"], { cwd: root });
  child.stdout.destroy();
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  expect([(await once(child, "close"))[0], errors]).toEqual([1, ""]);
});

test.skipIf(process.platform === "win32")("a named pipe is not opened", async () => {
  const project = createProject(BASE);
  expect(spawnSync("mkfifo", [project.path(".env")]).status).toBe(0);
  expect(await check(project.root)).toEqual(SOUND);
});

test("what only the type checker objects to is read, and Flow is named", async () => {
  const { root } = createProject({
    ...KEYS,
    "use.ts": `${USE}declare function f() { return 1; }\nclass A { abstract m() {} }`,
    "flow.js": `// @flow\n${USE}function f(a: ?string, b: {| c: 1 |}) {}`,
  });
  expect(await check(root)).toEqual({
    status: 2,
    found: ["use.ts"],
    unchecked: ["flow.js: it has Flow types, which are not supported"],
  });
});

test("a script that waits for its parse is read as it is by then, or left out if it is gone", () => {
  const project = createProject(BASE);
  const source = new DiskSource(project.root);
  const stale = { file: "use.ts", stamp: "", knownHash: undefined };
  const waiting = { ...stale, outlined: readEntry(source, stale, true) };
  expect(waiting.outlined.facts).toBeUndefined();
  expect(readEntry(source, waiting).words).toEqual(["SHOP_URL"]);
  project.write({ "use.ts": 'log("ALL_DONE");' });
  expect(readEntry(source, waiting)).toMatchObject({
    marks: ["script"],
    words: ["ALL_DONE"],
  });
  project.remove("use.ts");
  expect(readEntry(source, waiting)).toBeUndefined();
});
