import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { cacheFileOf } from "#sources/cache";
import { VERSION } from "#support/product";
import { BIN, livegate, run } from "../support/cli.js";
import { createProject } from "../support/project.js";

const WARNING = {
  "src/keys.ts": 'export const URL_ENV = "SHOP_URL";\n',
  "src/use.ts": "export const url = process.env.SHOP_URL;\n",
};
const ERROR = { ...WARNING, ".env.example": "SHOP_ULR=opensesame\n" };

test("it shows each finding with its line, then what was checked", async () => {
  const { stdout, status } = await livegate(createProject(ERROR).root);
  expect(status).toBe(1);
  expect(stdout.split("\n")).toEqual([
    ".env.example:1:1 error no-drifted-env-key",
    "  SHOP_ULR has no effect: no code that gets it reads it, but SHOP_URL is declared as URL_ENV at src/keys.ts:1. Write SHOP_URL, or list SHOP_ULR under keys.external if something else reads it.",
    "  1 | SHOP_ULR=…",
    "    | ^^^^^^^^",
    "",
    "src/use.ts:1:32 warning no-retyped-env-key",
    expect.stringContaining("URL_ENV at src/keys.ts:1"),
    "  1 | export const url = process.env.SHOP_URL;",
    "    |                                ^^^^^^^^",
    "",
    "Checked 3 files and 2 keys: 1 error, 1 warning.",
    "",
  ]);
});

test("--format json gives the fields of the contract", async () => {
  const report = (await livegate(createProject(WARNING).root, "check", "--format", "json")).json();
  expect(report).toMatchObject({
    findings: [
      {
        rule: "no-retyped-env-key",
        severity: "warning",
        file: "src/use.ts",
        line: 1,
        column: 32,
        endLine: 1,
        endColumn: 40,
        key: "SHOP_URL",
        related: [{ file: "src/keys.ts", line: 1 }],
      },
    ],
    unchecked: [],
  });
});

test.each([
  ["a warning", WARNING, [], 0],
  ["too many warnings", WARNING, ["--max-warnings", "0"], 1],
  ["as many warnings as allowed", WARNING, ["--max-warnings=1"], 0],
  [
    "a rule turned off",
    { ...ERROR, "livegate.config.json": '{ "rules": { "no-drifted-env-key": "off" } }' },
    [],
    0,
  ],
  ["an error outside the paths", { ...ERROR, "docs/a.ts": "" }, ["docs"], 0],
  ["an error and a broken file", { ...ERROR, "bad.ts": "process.env.A_B +" }, [], 2],
  ["a broken file with a known key", { ...WARNING, "bad.ts": "get('SHOP_URL'" }, [], 2],
  ["a broken file of no interest", { ...WARNING, "bad.ts": "1 +" }, [], 0],
  ["a broken fixture", { ...WARNING, "fixtures/bad.ts": "process.env.A_B +" }, [], 0],
])("the exit status for %s", async (_name, files, args, status) => {
  expect((await livegate(createProject(files).root, ...args)).status).toBe(status);
});

test.each([
  [["check", "missing"], "missing: there is no such file"],
  [["check", ".."], "outside the root"],
  [["--root", "missing"], "no such folder"],
  [["chekc"], 'Did you mean "check"?'],
  [["--fxi"], "Did you mean --fix?"],
  [["--format", "xml"], "one of text, json"],
  [["--max-warnings", "few"], "whole number"],
  [["--root"], "needs a value"],
  [["explain", "SHOP_ULR"], "Did you mean SHOP_URL?"],
])("%j is refused", async (args, message) => {
  const { status, stderr } = await livegate(createProject(WARNING).root, ...args);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("from a subfolder it finds the root, and a path narrows the report but not the registry", async () => {
  const project = createProject({ ...WARNING, "src/too.ts": WARNING["src/use.ts"] }, { git: true });
  const { findings } = (await livegate(project.path("src"), "use.ts", "--format", "json")).json();
  expect(findings.map(({ file }) => file)).toEqual(["src/use.ts"]);
});

test("disable comments hold in each form, and other plugins' names are left alone", async () => {
  const use = "export const url = process.env.SHOP_URL;";
  const { root } = createProject({
    ...WARNING,
    "src/use.ts": `${use} // eslint-disable-line\n`,
    "src/block.ts": `/* eslint-disable livegate/no-retyped-env-key, other/rule */\n${use}\n`,
    "src/text.ts": `const text = "/* eslint-disable */";\n${use} // eslint-disable-line other/rule\n`,
  });
  const { findings } = (await livegate(root, "--format", "json")).json();
  expect(findings.map(({ file }) => file)).toEqual(["src/text.ts"]);
});

test("--no-cache writes none", async () => {
  const { root } = createProject(WARNING);
  await livegate(root, "--no-cache");
  expect(fs.existsSync(cacheFileOf(root))).toBe(false);
  await livegate(root);
  expect(fs.existsSync(cacheFileOf(root))).toBe(true);
});

test("--help, --version and colour", async () => {
  const { root } = createProject(WARNING);
  expect((await livegate(root, "--version")).stdout).toBe(`${VERSION}\n`);
  expect((await livegate(root, "--help")).stdout).toMatch(/explain.*\n[^]*--max-warnings N/);
  expect(
    (await run(root, process.execPath, [BIN], { NO_COLOR: "", FORCE_COLOR: "1" })).stdout,
  ).toContain("\x1b[33mwarning");
});

describe("keys and explain", () => {
  test("keys lists each key with its places", async () => {
    const { keys } = (
      await livegate(createProject(WARNING).root, "keys", "--format", "json")
    ).json();
    expect(keys).toMatchObject([
      {
        key: "SHOP_URL",
        places: [
          {
            role: "declare",
            file: "src/keys.ts",
            line: 1,
            column: 25,
            via: "constant",
            constant: "URL_ENV",
          },
          { role: "read", file: "src/use.ts", line: 1, column: 32, via: "process.env" },
        ],
      },
    ]);
  });

  test("explain gives the places and the evidence", async () => {
    const { stdout } = await livegate(createProject(ERROR).root, "explain", "SHOP_ULR");
    expect(stdout).toMatch(
      /supplied +\.env\.example:1[^]*Drifted at .* SHOP_URL is declared at src\/keys\.ts:1/,
    );
  });
});
