import rule from "#rules/no-retyped-env-key";
import { testRule } from "../../support/rule-tester.js";
import {
  declaredAs,
  FIXED,
  IMPORT,
  KEYS,
  lines,
  project,
  READ,
  reports,
  TS,
  workspace,
} from "./cases.js";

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

testRule("no-retyped-env-key", rule, detection);
