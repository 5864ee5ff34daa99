import rule from "#rules/no-retyped-env-key";
import { testRule } from "../../support/rule-tester.js";
import {
  CJS_KEYS,
  declaredAs,
  FIXED,
  fixes,
  IMPORT,
  imports,
  JSX,
  lines,
  READ,
  spelling,
  TS,
  usedAs,
} from "./cases.js";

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

testRule("no-retyped-env-key", rule, { valid: [], invalid: [...spellings, ...constants] });
