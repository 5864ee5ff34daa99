import rule from "#rules/no-retyped-env-key";
import { Lines } from "#support/lines";
import { testRule } from "../support/rule-tester.js";

const KEYS = `export const PORT_ENV = "MILL_PORT";\nexport const HOST_ENV = "MILL_HOST";\n`;
const CJS_KEYS = `exports.PORT_ENV = "MILL_PORT";\nexports.HOST_ENV = "MILL_HOST";\n`;
const IMPORT = `import { PORT_ENV } from "./keys.js";`;
const READ = "export const port = process.env.«MILL_PORT»;";
const FIXED = "export const port = process.env[PORT_ENV];";
const JSX = { languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } };

const lines = (...parts) => `${parts.join("\n")}\n`;
const json = (value) => `${JSON.stringify(value)}\n`;

/** A project with `src/keys`, unless `beside` replaces it. The linted file is `code`. */
function project(name, code, { file = "src/use.js", beside = {}, ...options } = {}) {
  const typescript = /\.[cm]?tsx?$/.test(file);
  const hasKeys = Object.keys(beside).some((other) => /keys[./]/.test(other));
  const all = {
    ...(hasKeys ? {} : { [`src/keys.${typescript ? "ts" : "js"}`]: KEYS }),
    ...beside,
    [file]: code.replace(/[«»]/g, ""),
  };
  const files = Object.entries(all)
    .map(([path, text]) => `-- ${path} --\n${text.replace(/\n?$/, "\n")}`)
    .join("");
  return { name, files, typescript, ...options };
}

/** The place of each «key». */
function placesIn(code) {
  const text = new Lines(code.replace(/[«»]/g, ""));
  return [...code.matchAll(/«(.*?)»/g)].map(({ index, 1: key }, count) => {
    const { line, column } = text.positionAt(index - count * 2);
    return { line, column, endLine: line, endColumn: column + key.length };
  });
}

function reports(messageId, name, code, options = {}, more = {}) {
  const errors = placesIn(code).map((place) => ({ messageId, ...place, ...more }));
  return { ...project(name, code, options), errors };
}

function fixes(name, code, output, options) {
  return { ...reports("retyped", name, code, options), output: output.replace(/\n?$/, "\n") };
}

function suggests(messageId, name, code, output, { data, ...options } = {}) {
  const suggestion = { messageId, output: output.replace(/\n?$/, "\n") };
  if (data) suggestion.data = { constant: "PORT_ENV", ...data };
  return reports("retyped", `${messageId}: ${name}`, code, options, { suggestions: [suggestion] });
}

/** A statement below an import that is already there. */
const spelling = (name, before, after, options) =>
  fixes(name, lines(IMPORT, before), lines(IMPORT, after), options);

/** The plain read, which gains this import. */
const imports = (name, statement, options) =>
  fixes(name, READ, lines(statement, "", FIXED), options);

const declaredAs = (code, file = "src/keys.js") => ({ beside: { [file]: code } });
const usedAs = (declaration, use, file) =>
  declaredAs(lines(declaration, `export const read = () => process.env[${use}];`), file);
const TS = { file: "src/use.ts" };

function workspace(manifest, { table = "dependencies", more = {}, file = "app/use.ts" } = {}) {
  return {
    file,
    beside: {
      "app/package.json": json({ name: "app", [table]: { "@mill/core": "*" } }),
      "core/package.json": json({ name: "@mill/core", ...manifest }),
      "core/src/keys.ts": KEYS,
      ...more,
    },
  };
}

const detection = {
  valid: [
    project("the constant is used", lines(IMPORT, FIXED)),
    project("the key has no constant", "process.env.MILL_OTHER;"),
    project("the module declares it too", `const MY_ENV = "MILL_PORT";\nprocess.env.MILL_PORT;`),
    project("a longer string", `console.log("set MILL_PORT first");`),
    project("a comment", "// MILL_PORT\nprocess.env.HOME;"),
    project("part of a template or a sum", 'f(`MILL_PORT${x}`, "MILL_PORT" + x);'),
    project("a property of something else", "f({ MILL_PORT: 1 }, settings.MILL_PORT);"),
    project("a process that is not Node's", "export const f = (process) => process.env.MILL_PORT;"),
    project(
      "one word outside an env access",
      `f("PORT");`,
      declaredAs(`export const P_ENV = "PORT";`),
    ),
    project("a string that is no constant", READ, declaredAs(`export const LABEL = "MILL_PORT";`)),
    project("a test's constant, in product code", READ, declaredAs(KEYS, "test/keys.js")),
    project("a package that is no dependency", READ, workspace({}, { table: "other" })),
  ],
  invalid: [
    reports("inlined", "import.meta.env", "import.meta.env.«MILL_PORT»;"),
    reports(
      "inlined",
      "a public key",
      "process.env.«NEXT_PUBLIC_URL»;",
      declaredAs(`export const URL_ENV = "NEXT_PUBLIC_URL";`),
    ),
    reports("inlined", "a key that a bundler defines", READ, {
      beside: { "vite.config.js": `export default { define: { "process.env.MILL_PORT": "1" } };` },
    }),
    reports("inlined", "a key in the env of Next.js", READ, {
      beside: { "next.config.js": `export default { env: { MILL_PORT: "1" } };` },
    }),
    reports("inlined", "a key that a webpack plugin lists", READ, {
      beside: { "webpack.config.js": `export default [new EnvironmentPlugin(["MILL_PORT"])];` },
    }),
    reports("inType", "a literal type", `export type Key = "«MILL_PORT»";`, TS),
    reports("inType", "an env interface", "interface ProcessEnv { «MILL_PORT»: string }", TS),
    reports("inType", "a declaration file", `export const a = "«MILL_PORT»";`, {
      file: "src/a.d.ts",
    }),
    reports(
      "notExported",
      "a private constant",
      READ,
      declaredAs(`const PORT_ENV = "MILL_PORT";`),
      {
        data: { key: "MILL_PORT", constant: "PORT_ENV", place: "src/keys.js:1" },
      },
    ),
    reports(
      "notExported",
      "an instance's field",
      READ,
      declaredAs(`export class A { PORT_ENV = "MILL_PORT"; }`),
    ),
    reports(
      "notPublic",
      "a module that exports leaves out",
      READ,
      workspace({ exports: "./dist/index.js" }, { more: { "core/src/index.ts": "export {};" } }),
    ),
    reports(
      "notPublic",
      "a subpath that exports shuts",
      READ,
      workspace({ exports: { "./*": "./dist/*.js", "./keys": null } }),
    ),
  ],
};

const spellings = [
  spelling("a member", READ, FIXED),
  spelling(
    "an optional chain",
    "process?.env?.«MILL_PORT»?.trim();",
    "process?.env?.[PORT_ENV]?.trim();",
  ),
  spelling(
    "a member on its own line",
    "process.env\n  .«MILL_PORT»;",
    "process.env\n  [PORT_ENV];",
  ),
  spelling(
    "a comment after the dot",
    "process.env./* a.b */«MILL_PORT»;",
    "process.env[/* a.b */PORT_ENV];",
  ),
  spelling("brackets", "delete process.env['«MILL_PORT»'];", "delete process.env[PORT_ENV];"),
  spelling("a template", "process.env[`«MILL_PORT»`] = '1';", "process.env[PORT_ENV] = '1';"),
  spelling(
    "a shorthand",
    "const { «MILL_PORT» } = process.env;",
    "const { [PORT_ENV]: MILL_PORT } = process.env;",
  ),
  spelling(
    "a shorthand with a default",
    "const { «MILL_PORT» = '1' } = process.env;",
    "const { [PORT_ENV]: MILL_PORT = '1' } = process.env;",
  ),
  spelling(
    "a renamed property",
    `const { "«MILL_PORT»": p } = process.env;`,
    "const { [PORT_ENV]: p } = process.env;",
  ),
  spelling(
    "an object's key",
    "run({ env: { «MILL_PORT»: '1' } });",
    "run({ env: { [PORT_ENV]: '1' } });",
  ),
  spelling(
    "an object's shorthand",
    "run({ env: { «MILL_PORT» } });",
    "run({ env: { [PORT_ENV]: MILL_PORT } });",
  ),
  spelling("an argument", `vi.stubEnv("«MILL_PORT»", "1");`, `vi.stubEnv(PORT_ENV, "1");`),
  spelling("an element of a list", `f(["«MILL_PORT»"]);`, "f([PORT_ENV]);"),
  spelling("a JSX attribute", `<Field name="«MILL_PORT»" />;`, "<Field name={PORT_ENV} />;", JSX),
  spelling("a field's value", `class A { key = "«MILL_PORT»"; }`, "class A { key = PORT_ENV; }"),
  spelling(
    "a field's name after a field with no semicolon",
    `class A {\n  a = b\n  "«MILL_PORT»" = 1\n}`,
    "class A {\n  a = b\n  ;[PORT_ENV] = 1\n}",
  ),
  spelling(
    "beside a keyword",
    `switch (k) { case"«MILL_PORT»": f("«MILL_PORT»"in process.env); }`,
    "switch (k) { case PORT_ENV: f(PORT_ENV in process.env); }",
  ),
  spelling("as const", `f("«MILL_PORT»" as const);`, "f(PORT_ENV);", TS),
  spelling(
    "a non-null member",
    "process.env.«MILL_PORT»!.length;",
    "process.env[PORT_ENV]!.length;",
    TS,
  ),
];

const reads = (name, statement, use, options) =>
  fixes(name, READ, lines(statement, "", `export const port = process.env[${use}];`), options);

const constants = [
  reads(
    "an object's member",
    `import { Names } from "./keys.js";`,
    "Names.port",
    usedAs(`export const Names = { port: "MILL_PORT" };`, "Names.port"),
  ),
  reads(
    "a member that needs brackets",
    `import { Names } from "./keys.js";`,
    `Names["the-port"]`,
    usedAs(`export const Names = { "the-port": "MILL_PORT" };`, `Names["the-port"]`),
  ),
  reads("a const enum", `import { Var } from "./keys.js";`, "Var.Port", {
    ...TS,
    ...usedAs(`export const enum Var { Port = "MILL_PORT" }`, "Var.Port", "src/keys.ts"),
  }),
  reads(
    "a static field",
    `import { Mill } from "./keys.js";`,
    "Mill.PORT_ENV",
    declaredAs(`export class Mill { static PORT_ENV = "MILL_PORT"; }`),
  ),
  reads(
    "a renamed export",
    `import { PORT } from "./keys.js";`,
    "PORT",
    declaredAs(`const PORT_ENV = "MILL_PORT";\nexport { PORT_ENV as PORT };`),
  ),
  reads(
    "a default export",
    `import PORT_ENV from "./keys.js";`,
    "PORT_ENV",
    declaredAs(`const PORT_ENV = "MILL_PORT";\nexport default PORT_ENV;`),
  ),
  reads(
    "a default export with no name",
    `import keys from "./keys.js";`,
    "keys.PORT_ENV",
    declaredAs(`export default { PORT_ENV: "MILL_PORT" };`),
  ),
  reads(
    "a CommonJS export that Node can see",
    `import { PORT_ENV } from "./keys.cjs";`,
    "PORT_ENV",
    declaredAs(CJS_KEYS, "src/keys.cjs"),
  ),
  reads(
    "a CommonJS export that Node cannot see",
    `import keys from "./keys.cjs";`,
    "keys.PORT_ENV",
    declaredAs(`module.exports = { PORT_ENV: "MILL_PORT" };`, "src/keys.cjs"),
  ),
  imports("the exported one of two", IMPORT, {
    beside: { "src/near.js": `const OWN_ENV = "MILL_PORT";` },
  }),
];

const joins = (name, before, after, use = "PORT_ENV", options = {}) =>
  fixes(
    name,
    lines(before, READ),
    lines(after, `export const port = process.env[${use}];`),
    options,
  );

const existingImports = [
  joins(
    "named",
    `import { HOST_ENV } from "./keys.js";`,
    `import { HOST_ENV, PORT_ENV } from "./keys.js";`,
  ),
  joins(
    "one name a line",
    `import {\n\tHOST_ENV, // host\n} from "./keys.js";`,
    `import {\n\tHOST_ENV, // host\n\tPORT_ENV,\n} from "./keys.js";`,
  ),
  joins(
    "one name a line, no last comma",
    `import {\n  HOST_ENV // host\n} from "./keys.js";`,
    `import {\n  HOST_ENV, // host\n  PORT_ENV\n} from "./keys.js";`,
  ),
  joins("default", `import all from "./keys.js";`, `import all, { PORT_ENV } from "./keys.js";`),
  joins(
    "a namespace",
    `import * as keys from "./keys.js";`,
    `import * as keys from "./keys.js";`,
    "keys.PORT_ENV",
  ),
  joins(
    "renamed",
    `import { PORT_ENV as P } from "./keys.js";`,
    `import { PORT_ENV as P } from "./keys.js";`,
    "P",
  ),
  joins(
    "a barrel",
    `import { a } from "./index.js";`,
    `import { a, PORT } from "./index.js";`,
    "PORT",
    {
      beside: {
        "src/index.js": `export { PORT_ENV as PORT } from "./keys.js";\nexport const a = 1;`,
      },
    },
  ),
  joins(
    "a barrel without the constant",
    `import { a } from "./index.js";`,
    `import { a } from "./index.js";\n${IMPORT}`,
    "PORT_ENV",
    {
      beside: { "src/index.js": "export const a = 1;" },
    },
  ),
  joins(
    "never one of types",
    `import type { T } from "./keys.js";`,
    `import type { T } from "./keys.js";\n${IMPORT}`,
    "PORT_ENV",
    TS,
  ),
  joins(
    "never a name imported as a type",
    `import { type PORT_ENV } from "./keys.js";`,
    `import { type PORT_ENV, PORT_ENV as PORT_ENV_2 } from "./keys.js";`,
    "PORT_ENV_2",
    TS,
  ),
  fixes(
    "a name that is taken",
    "export const f = (PORT_ENV) => process.env.«MILL_PORT»;",
    lines(
      `import { PORT_ENV as PORT_ENV_2 } from "./keys.js";`,
      "",
      "export const f = (PORT_ENV) => process.env[PORT_ENV_2];",
    ),
  ),
  fixes(
    "an import that is hidden at one use",
    lines(IMPORT, "f((PORT_ENV) => process.env.«MILL_PORT»);"),
    lines(
      `import { PORT_ENV, PORT_ENV as PORT_ENV_2 } from "./keys.js";`,
      "f((PORT_ENV) => process.env[PORT_ENV_2]);",
    ),
  ),
  fixes(
    "a name that only a property has",
    "export const a = { PORT_ENV: process.env.«MILL_PORT» };",
    lines(IMPORT, "", "export const a = { PORT_ENV: process.env[PORT_ENV] };"),
  ),
  fixes(
    "two constants in one pass",
    "export default [process.env.«MILL_PORT», process.env.«MILL_HOST»];",
    lines(
      `import { HOST_ENV, PORT_ENV } from "./keys.js";`,
      "",
      "export default [process.env[PORT_ENV], process.env[HOST_ENV]];",
    ),
  ),
];

const CJS = { file: "src/use.cjs", beside: { "src/keys.js": CJS_KEYS } };
const REQUIRE = `const { PORT_ENV } = require("./keys");`;

const commonJs = [
  fixes(
    "a first require",
    lines(`"use strict";`, "", "exports.a = process.env.«MILL_PORT»;"),
    lines(`"use strict";`, "", REQUIRE, "", "exports.a = process.env[PORT_ENV];"),
    CJS,
  ),
  fixes(
    "a require that is joined",
    lines(`const { HOST_ENV } = require("./keys");`, "process.env.«MILL_PORT»;"),
    lines(`const { HOST_ENV, PORT_ENV } = require("./keys");`, "process.env[PORT_ENV];"),
    CJS,
  ),
  fixes(
    "a whole module that is required",
    lines(`const keys = require("./keys");`, "process.env.«MILL_PORT»;"),
    lines(`const keys = require("./keys");`, "process.env[keys.PORT_ENV];"),
    CJS,
  ),
  fixes(
    "a use above the require",
    lines("process.env.«MILL_PORT» = 1;", `const { HOST_ENV } = require("./keys");`),
    lines(REQUIRE, "", "process.env[PORT_ENV] = 1;", `const { HOST_ENV } = require("./keys");`),
    CJS,
  ),
  fixes(
    "a function that is called above the require",
    lines(
      "f();",
      `const keys = require("./keys");`,
      "function f() { return process.env.«MILL_PORT»; }",
    ),
    lines(
      REQUIRE,
      "",
      "f();",
      `const keys = require("./keys");`,
      "function f() { return process.env[PORT_ENV]; }",
    ),
    CJS,
  ),
  fixes(
    "a next line that would continue the require",
    lines("[1].map(f)", "process.env.«MILL_PORT»"),
    lines(REQUIRE, "", "[1].map(f)", "process.env[PORT_ENV]"),
    CJS,
  ),
  fixes(
    "a semicolon that starts the next line",
    lines("const fs = require('fs')", ";[process.env.«MILL_PORT»].map(f)"),
    lines(
      "const fs = require('fs')",
      "const { PORT_ENV } = require('./keys')",
      ";[process.env[PORT_ENV]].map(f)",
    ),
    CJS,
  ),
  fixes(
    "a module that exports one value",
    "process.env.«MILL_PORT»;",
    lines(`const keys = require("./keys");`, "", "process.env[keys.PORT_ENV];"),
    { ...CJS, ...declaredAs(`module.exports = Object.freeze({ PORT_ENV: "MILL_PORT" });`) },
  ),
  fixes(
    "a plain file beside CommonJS",
    "process.env.«MILL_PORT»;",
    lines(REQUIRE, "", "process.env[PORT_ENV];"),
    declaredAs(CJS_KEYS),
  ),
  fixes(
    "import equals",
    lines(`import fs = require("fs");`, "process.env.«MILL_PORT»;"),
    lines(
      `import fs = require("fs");`,
      `import keys = require("./keys");`,
      "process.env[keys.PORT_ENV];",
    ),
    { file: "src/use.cts" },
  ),
];

const below = (name, header, attached = [], options = {}) =>
  fixes(
    name,
    lines(...header, ...attached, READ),
    lines(...header, IMPORT, "", ...attached, FIXED),
    options,
  );

const layout = [
  below("a shebang", ["#!/usr/bin/env node"]),
  below("directives", [`"use strict";`, `"use client"; // why`]),
  below("a header, and a doc comment", ["// What this is.", ""], ["/** Checks the licence. */"]),
  below(
    "a notice with no gap",
    ["// Copyright the authors.", "// All rights reserved."],
    ["// prettier-ignore"],
  ),
  below(
    "pragmas",
    ["// @ts-check", `/// <reference types="node" />`, "/** @jest-environment node */"],
    ["// The port."],
  ),
  below("a comment for the next line, over a gap", [], ["// @ts-expect-error why", ""]),
  fixes(
    "a decorator before export",
    lines("@Injectable()", "export class A { a = process.env.«MILL_PORT»; }"),
    lines(IMPORT, "", "@Injectable()", "export class A { a = process.env[PORT_ENV]; }"),
    TS,
  ),
  joins(
    "comments round the last import",
    `import a from "a"; // why\n// @ts-expect-error why`,
    `import a from "a"; // why\n${IMPORT}\n// @ts-expect-error why`,
  ),
  fixes(
    "code on the import's line",
    `import a from "a"; ${READ}`,
    `import a from "a"; ${IMPORT} ${FIXED}`,
  ),
  joins(
    "quotes, braces and semicolons",
    "import {a} from 'a'",
    "import {a} from 'a'\nimport {PORT_ENV} from './keys.js'",
  ),
  fixes(
    "CRLF",
    `import a from "a";\r\n${READ}\r\n`,
    `import a from "a";\r\n${IMPORT}\r\n${FIXED}\r\n`,
  ),
];

const OTHER = { "src/other.ts": "export const a = 1;" };
const PATHS = { "tsconfig.json": json({ compilerOptions: { paths: { "@/*": ["./src/*"] } } }) };
const from = (specifier) => `import { PORT_ENV } from "${specifier}";`;
const follows = (name, example, specifier, options) =>
  joins(
    name,
    `import { a } from "${example}";`,
    `import { a } from "${example}";\n${from(specifier)}`,
    "PORT_ENV",
    options,
  );
const compiled = (compilerOptions) => ({
  ...TS,
  beside: { "tsconfig.json": json({ compilerOptions }) },
});
const ALIASED = { ...PATHS, ...OTHER, "src/ui/near.ts": `import { a } from "@/other";` };

const specifiers = [
  follows("no extension", "./other", "./keys", { ...TS, beside: OTHER }),
  follows("the source's extension", "./other.ts", "./keys.ts", { ...TS, beside: OTHER }),
  imports("a neighbour's extension", from("./keys"), {
    ...TS,
    beside: { ...OTHER, "src/near.ts": `import "./other";` },
  }),
  imports("bundler resolution", from("./keys"), compiled({ moduleResolution: "Bundler" })),
  imports("Node's resolution", from("./keys.js"), compiled({ module: "NodeNext" })),
  imports("an .mts module", from("./keys.mjs"), { ...TS, ...declaredAs(KEYS, "src/keys.mts") }),
  follows("a folder's index", "./other", "./keys", {
    ...TS,
    beside: { ...OTHER, "src/keys/index.ts": KEYS },
  }),
  follows("the file's alias", "@/other", "@/keys", {
    file: "src/ui/use.ts",
    beside: { ...PATHS, ...OTHER },
  }),
  follows("a path, though there is an alias", "../other", "../keys", {
    file: "src/ui/use.ts",
    beside: ALIASED,
  }),
  imports("a neighbour's alias", from("@/keys"), { file: "src/ui/use.ts", beside: ALIASED }),
  imports("no alias in a tool's configuration", from("./src/keys"), {
    file: "vite.config.ts",
    beside: { ...ALIASED, "package.json": "{}" },
  }),
  follows("a package's imports", "#src/other.js", "#src/keys.js", {
    file: "test/use.js",
    beside: {
      "package.json": json({ imports: { "#src/*": "./src/*" } }),
      "src/other.js": "export const a = 1;",
    },
  }),
  imports(
    "a package's entry",
    from("@mill/core"),
    workspace(
      { main: "dist/index.js" },
      { more: { "core/src/index.ts": `export * from "./keys.js";` } },
    ),
  ),
  imports(
    "a subpath, before an entry with side effects",
    from("@mill/core/env"),
    workspace(
      { exports: { ".": "./dist/index.js", "./env": "./dist/keys.js" } },
      { more: { "core/src/index.ts": `export * from "./keys.js";\nstart();` } },
    ),
  ),
  imports(
    "a subpath pattern",
    from("@mill/core/keys"),
    workspace({ exports: { "./*": "./dist/*.js" } }),
  ),
  imports(
    "a pattern that needs the extension",
    from("@mill/core/keys.js"),
    workspace({ exports: { "./*": "./dist/*" } }),
  ),
  imports("a package that is used as source", from("@mill/core/src/keys"), workspace({})),
];

const risky = (messageId, name, options, statement = IMPORT) =>
  suggests(messageId, name, READ, lines(statement, "", FIXED), options);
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
  imports("mocked by a test of something else", IMPORT, {
    beside: { "src/other.test.js": `jest.mock("./keys.js");` },
  }),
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

testRule("no-retyped-env-key", rule, {
  valid: detection.valid,
  invalid: [
    ...detection.invalid,
    ...spellings,
    ...constants,
    ...existingImports,
    ...commonJs,
    ...layout,
    ...specifiers,
    ...hazards,
  ],
});
