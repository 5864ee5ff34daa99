import rule from "#rules/no-retyped-env-key";
import { testRule } from "../../support/rule-tester.js";
import { compiled, declaredAs, from, imports, joins, json, KEYS, TS, workspace } from "./cases.js";

const OTHER = { "src/other.ts": "export const a = 1;" };
const PATHS = { "tsconfig.json": json({ compilerOptions: { paths: { "@/*": ["./src/*"] } } }) };
const follows = (name, example, specifier, options) =>
  joins(
    name,
    `import { a } from "${example}";`,
    `import { a } from "${example}";\n${from(specifier)}`,
    "PORT_ENV",
    options,
  );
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

testRule("no-retyped-env-key", rule, { valid: [], invalid: specifiers });
