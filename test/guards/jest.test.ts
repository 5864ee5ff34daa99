import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { checkGuards, IMPORT_GUARDS, projectWith, REQUIRE_GUARDS, sharedRun } from "./support.js";

const OPEN = '{ mustKill: ["return-true"] }';
const TYPED = `-- src/auth.ts --
    export function allows(user: string): boolean { return user === "owner"; }`;
const IMPORTS = `${IMPORT_GUARDS} import { allows } from "../src/auth";`;

describe("with Babel", () => {
  const checked = sharedRun(
    ["jest", "@babel/preset-env", "@babel/preset-typescript"],
    `
    -- package.json --
    { "jest": { "testTimeout": 10, "resetModules": true, "collectCoverage": true, "coverageThreshold": { "global": { "lines": 101 } } } }
    -- babel.config.json --
    { "presets": [["@babel/preset-env", { "targets": { "node": "current" } }], "@babel/preset-typescript"] }
    ${TYPED}
    -- test/auth.test.ts --
    ${IMPORTS}
    jest.setTimeout(10);
    test("done", guards(allows, ${OPEN}, (done) => { expect(allows("guest")).toBe(false); setTimeout(done, 60); }));
    test.each([["owner", true], ["guest", false]])("%s gets %s", guards(allows, ${OPEN}, (user, answer) => { expect(allows(user)).toBe(answer); }));
    test("snapshot", guards(allows, ${OPEN}, () => { expect(allows("guest")).toMatchInlineSnapshot(\`false\`); }));
    test("new snapshot", guards(allows, ${OPEN}, () => { if (allows("guest")) expect(1).toMatchInlineSnapshot(); }));
    test("exits", guards(allows, () => { process.exit(0); }));
    -- test/focus.test.ts --
    ${IMPORTS}
    test.only("other", () => {});
    test("passed over", guards(allows, () => { allows("guest"); }));
    `,
  );

  test.each(["done", "%s gets %s", "snapshot"])("%s is ok", async (name) => {
    expect((await checked()).guard(name)).toMatchObject({
      verdict: "ok",
      variants: [{ killedBy: "assertion" }],
    });
  });

  test("a variant writes no snapshot", async () => {
    expect((await checked()).changed).toEqual([]);
  });

  test.each([
    ["exits", "before its result was complete"],
    ["passed over", "skipped"],
  ])("%s is an error", async (name, words) => {
    const reason = expect.stringContaining(words);
    expect((await checked()).guard(name)).toMatchObject({ verdict: "error", reason });
  });
});

test("a type error under ts-jest is no kill", async () => {
  const project = projectWith(
    ["jest", "ts-jest", "typescript"],
    `
    -- package.json --
    { "scripts": { "test": "jest -c config/jest.json" } }
    -- config/jest.json --
    { "rootDir": "..", "preset": "ts-jest", "setupFiles": ["./setup.ts"] }
    -- setup.ts --
    export {};
    -- tsconfig.json --
    { "compilerOptions": { "strict": true, "module": "commonjs", "target": "es2022", "lib": ["es2022"], "types": [] } }
    ${TYPED}
    -- test/auth.test.ts --
    ${IMPORTS}
    declare const test: any, expect: any;
    test("strict", guards(allows, { mustKill: ["return-undefined"] }, () => { expect(allows("guest")).toBe(false); }));
    test("loose", guards(allows, { mustKill: ["return-undefined"] }, () => { expect(allows("guest")).toBeFalsy(); }));
    `,
  );
  const { guard } = await checkGuards(project);
  expect(guard("strict")).toMatchObject({ verdict: "ok", variants: [{ killedBy: "assertion" }] });
  expect(guard("loose")).toMatchObject({ verdict: "non-discriminating" });
});

test("a transformer whose cache key ignores the text serves no stale variant, and keeps none", async () => {
  const project = projectWith(
    ["jest"],
    `
    -- package.json --
    { "jest": { "projects": [{ "cacheDirectory": "<rootDir>/cache", "transform": { "\\\\.js$": ["./transformer.cjs", { "to": "owner" }] } }] } }
    -- transformer.cjs --
    exports.getCacheKey = (text, file) => require("node:path").basename(file).replaceAll(".", "");
    exports.process = (text, file, { transformerConfig }) => ({ code: text.replace("@OWNER@", transformerConfig.to) });
    -- src/auth.js --
    exports.allows = (user) => user === "@OWNER@";
    -- test/auth.test.js --
    ${REQUIRE_GUARDS}
    const { allows } = require("../src/auth");
    test("refuses", guards(allows, ${OPEN}, () => { expect([allows("owner"), allows("guest")]).toEqual([true, false]); }));
    `,
  );
  expect((await checkGuards(project)).guard("refuses").verdict).toBe("ok");
  expect(fs.existsSync(project.path("cache"))).toBe(false);
});

test("native ES modules, with the flag that the script gives and no transformer", async () => {
  const project = projectWith(
    ["jest"],
    `
    -- package.json --
    { "type": "module", "jest": { "transform": {} }, "scripts": { "test": "node --experimental-vm-modules node_modules/jest/bin/jest.js" } }
    -- src/auth.js --
    export const allows = (user) => user === "owner";
    -- test/auth.test.js --
    ${IMPORT_GUARDS} import { allows } from "../src/auth.js";
    test("refuses", guards(allows, ${OPEN}, () => { expect(allows("guest")).toBe(false); }));
    `,
  );
  expect((await checkGuards(project)).guard("refuses").verdict).toBe("ok");
});
