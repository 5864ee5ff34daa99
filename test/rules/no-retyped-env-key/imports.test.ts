import rule from "#rules/no-retyped-env-key";
import { testRule } from "../../support/rule-tester.js";
import {
  below,
  CJS,
  CJS_KEYS,
  declaredAs,
  FIXED,
  fixes,
  IMPORT,
  joins,
  lines,
  READ,
  REQUIRE,
  TS,
} from "./cases.js";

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

const LONG = ["GRINDING", "SIFTING", "BAGGING"].map((step) => `${step}_TIME_LIMIT_MS_ENV`);
const [FIRST, SECOND, THIRD] = LONG;
const LONG_KEYS = declaredAs(
  lines(...LONG.map((name, at) => `export const ${name} = "MILL_K${at}";`)),
);
const longImport = (name, before, after, below = []) =>
  fixes(
    name,
    lines(...before, `f("«MILL_K0»", "«MILL_K1»", "«MILL_K2»");`, ...below),
    lines(...after, `f(${LONG.join(", ")});`, ...below),
    LONG_KEYS,
  );
const oneALine = (step, names, comma = ",") => [
  "import {",
  names.map((name) => step + name).join(",\n") + comma,
  `} from "./keys.js";`,
];
const ONE = `import { ${FIRST} } from "./keys.js";`;
const ALL = `import { ${FIRST}, ${THIRD}, ${SECOND} } from "./keys.js";`;
const SORTED = [THIRD, FIRST, SECOND];

const longImports = [
  longImport("a long import is wrapped", [], [...oneALine("  ", SORTED), ""]),
  longImport(
    "with the file's indent and commas",
    [],
    [...oneALine("\t", SORTED, ""), ""],
    ["g([", "\t1,", "\t2", "]);"],
  ),
  longImport("one that grows long", [ONE], oneALine("  ", [FIRST, THIRD, SECOND])),
  longImport("not in a file with lines as long", [ONE], [ALL], [`// ${"x".repeat(117)}`]),
  longImport("not under a comment for its line", ["// @ts-ignore", ONE], ["// @ts-ignore", ALL]),
  longImport("not beside a comment", [`${ONE} // why`], [`${ALL} // why`]),
];

testRule("no-retyped-env-key", rule, {
  valid: [],
  invalid: [...existingImports, ...commonJs, ...layout, ...longImports],
});
