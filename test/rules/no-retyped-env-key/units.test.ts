// Constants in another deployable unit, and constants that a test could not import.
import rule from "#rules/no-retyped-env-key";
import { testRule } from "../../support/rule-tester.js";
import {
  FIXED,
  fixes,
  from,
  imports,
  json,
  KEYS,
  lines,
  project,
  READ,
  reports,
  risky,
  workspace,
} from "./cases.js";

const ALL = { "livegate.config.json": json({ keys: { retyped: "all" } }) };
const PRIVATE = { "src/keys.js": `const PORT_ENV = "MILL_PORT";` };
const TEST = "src/use.test.js";
const shutOut = (more = {}) =>
  workspace(
    { exports: "./src/index.ts" },
    { file: "app/use.test.ts", more: { "core/src/index.ts": "export {};", ...more } },
  );

const LOADS = `import { start } from "@mill/settings";\nstart();`;
const nx = (more = {}, file = "apps/shop/src/use.ts") => ({
  file,
  beside: {
    "package.json": json({ name: "mill" }),
    "tsconfig.base.json": json({
      compilerOptions: { paths: { "@mill/settings": ["./libs/settings/src/index.ts"] } },
    }),
    "apps/shop/project.json": "{}",
    "apps/shop/tsconfig.json": json({ extends: "../../tsconfig.base.json" }),
    "libs/settings/project.json": "{}",
    "libs/settings/src/index.ts": `export * from "./keys";\nexport function start() {}`,
    "libs/settings/src/keys.ts": KEYS,
    ...more,
  },
});
const MAIN = "apps/shop/src/main.ts";
const ALIASED = from("@mill/settings");
const image = (more = {}) => ({
  file: "worker/use.js",
  beside: { "worker/Dockerfile": "FROM node\nCOPY . .", ...more },
});

testRule("no-retyped-env-key", rule, {
  valid: [
    project("a test, and a private constant", READ, { file: TEST, beside: PRIVATE }),
    project("a test, and a constant that its package keeps in", READ, shutOut()),
    project("a library that the application does not import", READ, nx()),
    project("the same, under all", READ, nx(ALL)),
    project(
      "one that another application imports",
      READ,
      nx({
        "apps/bank/project.json": "{}",
        "apps/bank/main.ts": `import "../../libs/settings/src";`,
      }),
    ),
    project(
      "one that gives only types",
      READ,
      nx({ [MAIN]: `import type { T } from "@mill/settings";` }),
    ),
    project("one that a comment names", READ, nx({ [MAIN]: `// import "@mill/settings";` })),
    project("one that only its tests import", READ, nx({ "apps/shop/src/main.test.ts": LOADS })),
    project("one that only its tools import", READ, nx({ "apps/shop/jest.config.ts": LOADS })),
    project(
      "one that only the workspace's manifest depends on",
      READ,
      nx({
        "package.json": json({ name: "mill", dependencies: { settings: "*" } }),
        "libs/settings/package.json": json({ name: "settings" }),
      }),
    ),
    project("a folder with its own image", READ, image()),
  ],
  invalid: [
    reports("notExported", "a test, under all", READ, {
      file: TEST,
      beside: { ...PRIVATE, ...ALL },
    }),
    reports("notPublic", "a test of another package, under all", READ, shutOut(ALL)),
    imports("a library that the application loads", ALIASED, nx({ [MAIN]: LOADS })),
    imports(
      "one with a manifest that nothing depends on",
      ALIASED,
      nx({ [MAIN]: LOADS, "libs/settings/package.json": json({ name: "settings" }) }),
    ),
    risky(
      "apart",
      "one whose other module it loads by a pattern",
      nx({
        "tsconfig.base.json": json({ compilerOptions: { paths: { "@libs/*": ["./libs/*"] } } }),
        "libs/settings/package.json": json({ name: "settings" }),
        [MAIN]: `import "@libs/settings/src/other";`,
        "libs/settings/src/other.ts": "",
      }),
      from("settings"),
    ),
    imports(
      "one that other tests load, in a test",
      ALIASED,
      nx({ "apps/shop/src/main.test.ts": LOADS }, "apps/shop/src/use.test.ts"),
    ),
    fixes(
      "one that the file loads",
      lines(LOADS, READ),
      lines(LOADS.replace("start }", "start, PORT_ENV }"), FIXED),
      nx(),
    ),
    reports(
      "notPublic",
      "one whose entry point leaves the constant out",
      READ,
      nx({ [MAIN]: LOADS, "libs/settings/src/index.ts": "export function start() {}" }),
    ),
    risky(
      "apart",
      "one whose import the compiler drops",
      nx({ [MAIN]: `import { T } from "@mill/settings";\nexport let a: T;` }),
      ALIASED,
    ),
    risky(
      "takenAlone",
      "a file that is copied out of the application",
      nx({ [MAIN]: LOADS, "deploy.sh": "cp apps/shop/src/use.ts /srv" }),
      ALIASED,
    ),
    risky(
      "apart",
      "an image that loads another module of the unit",
      image({ "worker/main.js": `import "../src/other.js";`, "src/other.js": "" }),
      from("../src/keys.js"),
    ),
  ],
});
