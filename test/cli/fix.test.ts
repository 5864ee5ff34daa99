import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, livegate, run } from "../support/cli.js";
import { CHECKOUT, createProject } from "../support/project.js";

const KEYS = `export const PORT_ENV = "MILL_PORT";\n`;
const BEFORE = "// café\n\nexport const port = process.env.MILL_PORT;\n";
const AFTER = `// café\n\nimport { PORT_ENV } from "./keys.js";\n\nexport const port = process.env[PORT_ENV];\n`;
const ESLINT = path.join(CHECKOUT, "node_modules/eslint/bin/eslint.js");

describe.each([
  ["livegate check --fix", (root) => livegate(root, "check", "--fix")],
  ["eslint --fix", (root) => run(root, process.execPath, [ESLINT, "--fix", "."])],
])("%s", (_name, fix) => {
  const projectOf = (files) =>
    createProject(
      {
        "package.json": `{ "type": "module" }`,
        "eslint.config.js": `import livegate from "eslint-plugin-livegate";\nexport default [livegate.configs.recommended];\n`,
        ...files,
      },
      { git: true, link: ["eslint-plugin-livegate"] },
    );

  test("imports from more modules than there are passes, and leaves what a comment silences", async () => {
    const numbers = Array.from({ length: 15 }, (_, index) => index + 10);
    const silenced = `// eslint-disable-next-line livegate/no-retyped-env-key\nconsole.log("MILL_PORT");\n`;
    const each = (line) => numbers.map((n) => `${line.replaceAll("#", n)}\n`).join("");
    const project = projectOf({
      ...Object.fromEntries(
        numbers.map((n) => [`k${n}.js`, `export const K${n}_ENV = "MILL_K${n}";`]),
      ),
      "keys.js": KEYS,
      "use.js": each("console.log(process.env.MILL_K#);") + silenced,
    });
    const result = await fix(project.root);
    expect(project.read("use.js")).toBe(
      `${each(`import { K#_ENV } from "./k#.js";`)}\n${each("console.log(process.env[K#_ENV]);")}${silenced}`,
    );
    expect(result.stdout).not.toContain("retyped");
    expect(result.status).toBe(0);
  });

  test("does not let two fixes close a cycle", async () => {
    const files = {
      "a.js": `export const A_ENV = "MILL_A";\nexport const b = "MILL_B";\n`,
      "b.js": `export const B_ENV = "MILL_B";\nexport const a = "MILL_A";\n`,
    };
    const project = projectOf(files);
    const { stdout } = await fix(project.root);
    expect(stdout).toMatch(/MILL_B is retyped[^]*MILL_A is retyped/);
    expect([project.read("a.js"), project.read("b.js")]).toEqual(Object.values(files));
  });
});

test("a finding that is left says why, wherever the fixes moved it", async () => {
  const project = createProject({
    "keys.js": KEYS,
    "server.js": `export const HOST_ENV = "MILL_HOST";\nlisten();\n`,
    "use.js": `${BEFORE}export const host = process.env.MILL_HOST;\n`,
  });
  const { json } = await livegate(project.root, "check", "--fix", "--format", "json");
  expect(json().findings).toMatchObject([
    {
      line: 6,
      message: expect.stringContaining("not automatic: importing it runs code at server.js:2"),
    },
  ]);
});

test("each file keeps its encoding, its mark and its line ends", async () => {
  const encodings = {
    "utf16le.js": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
    "utf16be.js": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
    "windows.js": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
  };
  const files = Object.entries(encodings).map(([file, encode]) => [file, encode(BEFORE)]);
  const project = createProject({ "keys.js": KEYS, ...Object.fromEntries(files) });
  const { status, stdout } = await livegate(project.root, "check", "--fix");
  expect([status, stdout]).toEqual([0, expect.stringContaining("no findings, 3 files fixed")]);
  for (const [file, encode] of Object.entries(encodings)) {
    expect(fs.readFileSync(project.path(file))).toEqual(encode(AFTER));
  }
});

test("a file that cannot be written back exactly is named and left", async () => {
  const bytes = Buffer.from(BEFORE, "latin1");
  const project = createProject({ "keys.js": KEYS, "use.js": bytes });
  const { status, stdout } = await livegate(project.root, "check", "--fix");
  expect([status, stdout]).toEqual([
    2,
    expect.stringMatching(/use\.js unchecked\n.*not valid UTF-8/),
  ]);
  expect(fs.readFileSync(project.path("use.js"))).toEqual(bytes);
});

test("a read-only file is named, and the others are fixed", async () => {
  const project = createProject({ "keys.js": KEYS, "locked.js": BEFORE, "open.js": BEFORE });
  fs.chmodSync(project.path("locked.js"), 0o444);
  const { status, stdout } = await livegate(project.root, "check", "--fix");
  expect([status, stdout]).toEqual([2, expect.stringMatching(/locked\.js unchecked\n.*read-only/)]);
  expect([project.read("locked.js"), project.read("open.js")]).toEqual([BEFORE, AFTER]);
});

test("only the given paths are fixed, and a file keeps its mode", async () => {
  const project = createProject({ "keys.js": KEYS, "a.js": BEFORE, "b.js": BEFORE });
  fs.chmodSync(project.path("a.js"), 0o755);
  const { mode } = fs.statSync(project.path("a.js"));
  await livegate(project.root, "check", "--fix", "a.js");
  expect([project.read("a.js"), project.read("b.js")]).toEqual([AFTER, BEFORE]);
  expect(fs.statSync(project.path("a.js")).mode).toBe(mode);
});

test("a rule that is off fixes nothing", async () => {
  const config = `{ "rules": { "no-retyped-env-key": "off" } }`;
  const project = createProject({
    "livegate.config.json": config,
    "keys.js": KEYS,
    "a.js": BEFORE,
  });
  expect((await livegate(project.root, "check", "--fix")).status).toBe(0);
  expect(project.read("a.js")).toBe(BEFORE);
});

test("a run that is killed halfway through a write leaves every file whole, and the next one finishes", async () => {
  const names = ["a.js", "b.js", "c.js"];
  const project = createProject({
    "keys.js": KEYS,
    ...Object.fromEntries(names.map((name) => [name, BEFORE])),
    "node_modules/crash.cjs": `
      const fs = require("node:fs");
      const write = fs.writeFileSync;
      fs.writeFileSync = (file, content) => {
        if (!String(file).includes("b.js")) return write(file, content);
        write(file, content.slice(0, content.length / 2));
        process.kill(process.pid, "SIGKILL");
      };`,
  });
  const args = ["--require", project.path("node_modules/crash.cjs"), BIN, "check", "--fix"];
  await once(spawn(process.execPath, args, { cwd: project.root, stdio: "ignore" }), "close");
  expect(names.map(project.read)).toEqual([AFTER, BEFORE, BEFORE]);

  expect((await livegate(project.root, "check", "--fix")).status).toBe(0);
  expect(names.map(project.read)).toEqual([AFTER, AFTER, AFTER]);
  expect(fs.readdirSync(project.root).sort()).toEqual([...names, "keys.js", "node_modules"]);
});

test.runIf(process.getuid?.() === 0)("a fixed file keeps its owner and mode", async () => {
  const project = createProject({ "keys.js": KEYS, "use.js": BEFORE });
  fs.chownSync(project.path("use.js"), 1234, 2345);
  fs.chmodSync(project.path("use.js"), 0o750);
  await livegate(project.root, "check", "--fix");
  const { uid, gid, mode } = fs.statSync(project.path("use.js"));
  expect([project.read("use.js"), uid, gid, mode & 0o777]).toEqual([AFTER, 1234, 2345, 0o750]);
});
