import rule from "#rules/no-retyped-env-key";
import { testRule } from "../../support/rule-tester.js";
import {
  below,
  compiled,
  declaredAs,
  fixes,
  from,
  IMPORT,
  imports,
  json,
  KEYS,
  lines,
  READ,
  REQUIRE,
  risky,
  spelling,
  suggests,
  TS,
  workspace,
} from "./cases.js";

const keysWith = (code, more = {}) => ({ beside: { "src/keys.js": lines(code, KEYS), ...more } });
const TEST = { file: "src/use.test.js" };
const inCode = (messageId, name, before, options) =>
  suggests(
    messageId,
    name,
    lines(IMPORT, before),
    lines(
      IMPORT,
      before.replace(/\.«MILL_PORT»/, "[PORT_ENV]").replace(/"«MILL_PORT»"/, "PORT_ENV"),
    ),
    options,
  );
const safeInCode = (name, before, options) =>
  spelling(
    name,
    before,
    before.replaceAll(/\.«MILL_PORT»/g, "[PORT_ENV]").replace(/"«MILL_PORT»"/, "PORT_ENV"),
    options,
  );
const NAMES = {
  ...TS,
  ...declaredAs(`export const Names = { PORT_ENV: "MILL_PORT" };`, "src/keys.ts"),
};
const NAMES_IMPORT = `import { Names } from "./keys.js";`;

const hazards = [
  risky("cycle", "through another module", {
    ...keysWith(`import "./mid.js";`, { "src/mid.js": `import "./use.js";` }),
    data: { module: "src/keys.js" },
  }),
  risky(
    "cycle",
    "that the other file's fix would close",
    keysWith("export const f = () => process.env.MILL_MODE;", {
      "src/mode.js": `import "./use.js";\nexport const MODE_ENV = "MILL_MODE";`,
    }),
  ),
  inCode("cycle", "that is there already", READ, keysWith(`import "./use.js";`)),
  imports(
    "no cycle through import()",
    IMPORT,
    keysWith(`export const f = () => import("./use.js");`),
  ),
  imports("no cycle through types", IMPORT, {
    ...TS,
    ...declaredAs(lines(`import type { T } from "./use.js";`, KEYS), "src/keys.ts"),
  }),

  risky("sideEffects", "a call", { ...keysWith("start();"), data: { place: "src/keys.js:1" } }),
  risky(
    "sideEffects",
    "a read of the environment",
    keysWith("export const mode = process.env.MILL_MODE;"),
  ),
  risky("sideEffects", "an assignment", keysWith("globalThis.ready = true;")),
  risky("sideEffects", "a static field", keysWith("class A { static one = new A(); }")),
  risky("sideEffects", "a callback", keysWith("export const all = [1].map((n) => open(n));")),
  risky("sideEffects", "in what it imports", {
    ...keysWith(`export * from "./db.js";`, { "src/db.js": "\nawait connect;" }),
    data: { place: "src/db.js:2" },
  }),
  risky("loadsPackage", "by name", {
    ...keysWith(`import "dotenv/config";`),
    data: { name: "dotenv/config" },
  }),
  imports(
    "definitions are no side effects",
    IMPORT,
    keysWith(
      lines(
        `import path from "node:path";`,
        `export const table = Object.freeze({ a: new Set([1]), b: path.join("a", "b"), c: [1].map((n) => n + 1) });`,
        "export const made = /* @__PURE__ */ make();",
        "export class A { mode = process.env.MILL_MODE; start() { start(); } }",
      ),
    ),
  ),
  safeInCode("side effects of a module that is loaded already", READ, keysWith("start();")),
  suggests(
    "sideEffects",
    "of a module that gives only types so far",
    lines(`import { T } from "./keys.js";`, "export const port: T = process.env.«MILL_PORT»;"),
    lines(
      `import { T, PORT_ENV } from "./keys.js";`,
      "export const port: T = process.env[PORT_ENV];",
    ),
    { ...TS, ...declaredAs(lines("start();", KEYS), "src/keys.ts") },
  ),

  inCode("mocked", "by this test", `vi.mock("./keys.js");\n${READ}`, {
    ...TEST,
    data: { place: "src/use.test.js:2" },
  }),
  inCode("mocked", "through import()", `vi.mock(import("./keys.js"), () => ({}));\n${READ}`, TEST),
  risky("mocked", "by a test of this file", {
    beside: { "src/use.test.js": `import "./use.js";\njest.mock("./keys.js", () => ({}));` },
  }),
  risky("mocked", "by a set-up file", {
    ...TEST,
    beside: { "vitest.setup.js": `vi.mock("./src/keys.js");` },
  }),
  imports("mocked by the set-up of a package whose folder starts alike", IMPORT, {
    beside: {
      "sr/package.json": json({ name: "sr" }),
      "sr/vitest.setup.js": `vi.mock("../src/keys.js");`,
    },
  }),
  imports("mocked by a test of something else", IMPORT, {
    beside: { "src/other.test.js": `jest.mock("./keys.js");` },
  }),
  imports("a mock that is commented out", IMPORT, {
    beside: { "src/use.test.js": `import "./use.js";\n// jest.mock("./keys.js");` },
  }),
  risky("mocked", "by a set-up file that cannot be parsed", {
    beside: { "jest.setup.js": `// @flow\njest.mock("./src/keys.js", (): {||} => ({}));` },
  }),
  inCode("mocked", "by a name", `const path = "./keys.js";\nvi.doMock(path);\n${READ}`, TEST),
  safeInCode("another module is mocked", `vi.mock("node:fs");\n${READ}`, TEST),
  inCode("hoisted", "vi.hoisted", "vi.hoisted(() => { process.env.«MILL_PORT» = '1'; });", {
    ...TEST,
    data: { name: "vi.hoisted" },
  }),
  inCode(
    "hoisted",
    "through a function",
    `jest.mock("a", () => fake());\nfunction fake() { return process.env.«MILL_PORT»; }`,
    TEST,
  ),
  safeInCode("doMock is not hoisted", `vi.doMock("a", () => process.env.«MILL_PORT»);`, TEST),
  inCode(
    "serialised",
    "page.evaluate",
    `page.evaluate(() => localStorage.getItem("«MILL_PORT»"));`,
  ),
  inCode(
    "serialised",
    "toString",
    "const job = () => process.env.«MILL_PORT»;\nrun(job.toString());",
  ),
  safeInCode(
    "an argument of page.evaluate",
    `page.evaluate((key) => localStorage.getItem(key), "«MILL_PORT»");`,
  ),
  inCode("pinned", "expect", `expect(PORT_ENV).toBe("«MILL_PORT»");`, TEST),
  inCode("pinned", "assert", `assert.strictEqual("«MILL_PORT»", PORT_ENV);`, TEST),
  safeInCode(
    "an assertion about something else",
    `expect(missing()).toContain("«MILL_PORT»");`,
    TEST,
  ),

  risky("boundary", "a client module", keysWith(`"use client";`)),
  below("two client modules", [`"use client";`], [], keysWith(`"use client";`)),
  risky(
    "boundary",
    "Node's modules in a component",
    { ...keysWith(`import fs from "node:fs";`), file: "src/use.jsx" },
    from("./keys"),
  ),
  risky(
    "devDependency",
    "in product code",
    workspace({}, { table: "devDependencies" }),
    from("@mill/core/src/keys"),
  ),
  imports(
    "a devDependency in a test",
    from("@mill/core/src/keys"),
    workspace({}, { table: "devDependencies", file: "app/use.test.ts" }),
  ),
  suggests(
    "requiresEsm",
    "a .cjs file",
    "process.env.«MILL_PORT»;",
    lines(REQUIRE, "", "process.env[PORT_ENV];"),
    { file: "src/use.cjs" },
  ),
  risky("importsTypeScript", "a .js file", declaredAs(KEYS, "src/keys.ts")),
  suggests(
    "classicScript",
    "for the browser",
    `window.key = "«MILL_PORT»";`,
    lines(IMPORT, "", "window.key = PORT_ENV;"),
  ),
  suggests(
    "classicScript",
    "with global types",
    `interface A {}\nf("«MILL_PORT»");`,
    lines(IMPORT, "", "interface A {}", "f(PORT_ENV);"),
    TS,
  ),
  risky(
    "outsideRoot",
    "by rootDir",
    {
      ...TS,
      beside: {
        "keys.ts": KEYS,
        "base.json": json({ compilerOptions: { rootDir: "src" } }),
        "tsconfig.json": json({ extends: "./base" }),
      },
    },
    from("../keys.js"),
  ),
  risky(
    "outsideRoot",
    "by the rootDir of a workspace package's tsconfig.json",
    {
      ...TS,
      beside: {
        "keys.ts": KEYS,
        "tools/package.json": json({ name: "@mill/tsconfig" }),
        "tools/tsconfig.json": json({ compilerOptions: { rootDir: "../src" } }),
        "tsconfig.json": json({ extends: "@mill/tsconfig" }),
      },
    },
    from("../keys.js"),
  ),
  imports("inside rootDir", IMPORT, compiled({ rootDir: "src" })),
  risky("outsideRoot", "JavaScript without allowJs", {
    ...TS,
    beside: { "src/keys.js": KEYS, "tsconfig.json": "{}" },
  }),
  inCode("needsLiteral", "an enum's member", `enum Local { Port = "«MILL_PORT»" }`, TS),
  suggests(
    "needsLiteral",
    "a constant whose type is string",
    lines(NAMES_IMPORT, `f("«MILL_PORT»");`),
    lines(NAMES_IMPORT, "f(Names.PORT_ENV);"),
    NAMES,
  ),
  fixes(
    "a constant whose type is string, in an env access",
    lines(NAMES_IMPORT, "process.env.«MILL_PORT»;"),
    lines(NAMES_IMPORT, "process.env[Names.PORT_ENV];"),
    NAMES,
  ),
  safeInCode(
    "a constant that narrows",
    "if (process.env.«MILL_PORT») f(process.env.«MILL_PORT».length);",
    TS,
  ),
];

testRule("no-retyped-env-key", rule, { valid: [], invalid: hazards });
