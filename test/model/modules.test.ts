import { describe, expect, test } from "vitest";
import { certainlyLoadedBy, hasBrokenLink, possiblyLoadedBy } from "#model/modules/graph";
import { sourceOf } from "#model/modules/resolver";
import { registryOf } from "../support/registry.js";

describe("what a file loads", () => {
  test("a static import is certain, a deferred one possible, and one of types neither", () => {
    const registry = registryOf({
      "main.ts": `import "./a"; import type { T } from "./types"; if (a) void import("./later");`,
      "a.ts": `import "./main"; export function load() { return require("./lazy"); }`,
      "later.ts": `import "./behind";`,
      "behind.ts": "",
      "lazy.ts": "",
      "types.ts": "export type T = 1;",
    });
    expect([...certainlyLoadedBy(registry, "main.ts")]).toEqual(["main.ts", "a.ts"]);
    expect([...possiblyLoadedBy(registry, "main.ts")].sort().join(" ")).toBe(
      "a.ts behind.ts later.ts lazy.ts main.ts",
    );
    expect(hasBrokenLink(registry, "main.ts")).toBe(false);
  });

  test.each([
    ["./generated/client", true],
    ["@/lib/db", true],
    ["#internal", true],
    ["@app/gone", true],
    ["workspace-lib", true],
    ["express", false],
    ["@scope/installed", false],
    ["node:fs", false],
  ])("an import of %s that leads nowhere leaves the list incomplete: %s", (specifier, isBroken) => {
    const registry = registryOf({
      "tsconfig.json": `{ "compilerOptions": { "paths": { "@app/*": ["./src/*"] } } }`,
      "libs/one/package.json": `{ "name": "workspace-lib", "main": "native.node" }`,
      "main.ts": `import "./a";`,
      "a.ts": `import "${specifier}";`,
    });
    expect(hasBrokenLink(registry, "a.ts")).toBe(isBroken);
  });

  test("so does a script that does not parse", () => {
    const registry = registryOf({ "main.js": `import "./a.js";`, "a.js": "import {" });
    expect(hasBrokenLink(registry, "a.js")).toBe(true);
  });

  test("a launcher that loads the build's output loads its source", () => {
    const registry = registryOf({ "bin/run.js": `require("../dist/cli.js");`, "src/cli.ts": "" });
    expect([...certainlyLoadedBy(registry, "bin/run.js")]).toContain("src/cli.ts");
  });
});

test.each([
  ["api/dist/main.js", "api/src/main.ts"],
  ["api/dist/main", "api/src/main.ts"],
  ["api/dist/src/main.js", "api/src/main.ts"],
  ["dist/api/main.js", "api/src/main.ts"],
  ["api", "api/src/main.ts"],
  ["api/build/index.js", "api/index.ts"],
  ["api/build", "api/index.ts"],
  ["jobs/.compiled/run.js", "jobs/code/run.ts"],
  [".", "server.js"],
  ["./server", "server.js"],
  ["api/dist/other.js", undefined],
])("the source of %s is %s", (built, source) => {
  const registry = registryOf({
    "package.json": `{ "main": "server.js" }`,
    "server.js": "",
    "api/package.json": `{ "name": "api", "main": "./dist/main.js" }`,
    "api/src/main.ts": "",
    "api/index.ts": "",
    "jobs/base.json": `{ "compilerOptions": { "outDir": ".compiled" } }`,
    "jobs/tsconfig.build.json": `{ "extends": "./base", "compilerOptions": { "rootDir": "code" } }`,
    "jobs/code/run.ts": "",
  });
  expect(sourceOf(registry, built)).toBe(source);
});
