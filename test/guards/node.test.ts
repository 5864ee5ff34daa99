import { describe, expect, test } from "vitest";
import { checkGuards, IMPORT_GUARDS, projectWith, REQUIRE_GUARDS, sharedRun } from "./support.js";

const OPEN = '{ mustKill: ["return-true"] }';
const REFUSE = 'assert.strictEqual(allows("guest"), false)';

describe("CommonJS", () => {
  const checked = sharedRun(
    [],
    `
    -- package.json --
    {}
    -- src/auth.js --
    "use strict";
    module.exports = function allows(user) { "use strict"; return user === "owner"; };
    -- test/auth.test.js --
    const test = require("node:test"), assert = require("node:assert"), fs = require("node:fs");
    ${REQUIRE_GUARDS}
    const allows = require("../src/auth");
    test("done", guards(allows, ${OPEN}, (t, done) => { ${REFUSE}; done(); }));
    test("outer", async (t) => {
      await t.test("sibling", () => { ${REFUSE}; });
      await t.test("blind", guards(allows, ${OPEN}, () => { allows("guest"); }));
      await t.test("inner", guards(allows, ${OPEN}, () => { ${REFUSE}; }));
    });
    test("parent", guards(allows, ${OPEN}, async (t) => { await t.test("child", () => { ${REFUSE}; }); }));
    test("reads the source", guards(allows, ${OPEN}, () => { allows("guest"); assert.doesNotMatch(fs.readFileSync(require.resolve("../src/auth"), "utf8"), /true/); }));
    test("bows out", guards(allows, (t) => t.skip()));
    test("cut off", guards(allows, () => process.exit(0)));
    test("bad exit", guards(allows, () => { ${REFUSE}; process.on("exit", () => { process.exitCode = 7; }); }));
    test("hot", guards(allows, ${OPEN}, () => { for (let i = 0; i < 5000; i++) ${REFUSE}; }));
    `,
  );

  test.each([
    ["done", "ok", "replace|return-true"],
    ["outer > inner", "ok", "return-true\\.$"],
    ["parent", "ok", "return-true\\.$"],
    ["outer > blind", "non-discriminating", "still passes"],
    ["reads the source", "non-discriminating", "still passes"],
    ["bows out", "error", "skipped"],
    ["cut off", "error", "before its result was complete"],
    ["bad exit", "error", "status 7, though no test failed"],
  ])("%s is %s", async (name, verdict, pattern) => {
    const reason = expect.stringMatching(pattern);
    expect((await checked()).guard(name)).toMatchObject({ verdict, reason });
  });

  test("every call of a hot function is counted", async () => {
    expect((await checked()).guard("hot").calls).toBe(5000);
  });
});

test.each([
  { type: "module", scripts: { test: "node --import tsx --test test/*.test.ts" } },
  { type: "commonjs", scripts: { test: "tsx --test" } },
  { type: "commonjs", scripts: { test: "node -r tsx/cjs --test test/auth.test.ts" } },
  { type: "module" },
])("TypeScript through tsx: %j", async (manifest) => {
  const project = projectWith(
    ["tsx"],
    `
    -- package.json --
    ${JSON.stringify(manifest)}
    -- src/auth.ts --
    enum Role { Owner = "owner" }
    export const allows = (user: string): boolean => user === Role.Owner;
    -- test/auth.test.ts --
    import assert from "node:assert"; import { it } from "node:test";
    ${IMPORT_GUARDS} import { allows } from "../src/auth";
    it("refuses", guards(allows, ${OPEN}, (): void => { ${REFUSE}; }));
    `,
  );
  const { verdict, reason, log } = (await checkGuards(project)).guard("refuses");
  expect(verdict, `${reason}\n${log}`).toBe("ok");
});

test("a target is reached across the border between the module systems", async () => {
  const project = projectWith(
    [],
    `
    -- src/auth.cjs --
    exports.allows = (user) => user === "owner";
    -- src/auth.js --
    export const allows = (user) => user === "owner";
    -- src/index.js --
    export * from "./auth.js";
    -- test/imports.test.js --
    import assert from "node:assert"; import { it } from "node:test";
    ${IMPORT_GUARDS} import { allows } from "../src/auth.cjs";
    it("imports CommonJS", guards(allows, ${OPEN}, () => { ${REFUSE}; }));
    -- test/requires.test.cjs --
    const { it } = require("node:test"), assert = require("node:assert"), fs = require("node:fs");
    ${REQUIRE_GUARDS} const { allows } = require("../src/index.js");
    it("requires a module", guards(allows, ${OPEN}, () => { ${REFUSE}; }));
    it("reads the module", guards(allows, ${OPEN}, () => {
      allows("guest");
      assert.doesNotMatch(String(fs.readFileSync(require("node:url").pathToFileURL("src/auth.js"))), /true/);
    }));
    `,
  );
  const { report } = await checkGuards(project);
  expect(report.guards.map(({ verdict }) => verdict)).toEqual(["ok", "ok", "non-discriminating"]);
});

test.each(["--loader ./loader.js", "--import ./register.js"])(
  "the project's own loader is given the variant: %s",
  async (flag) => {
    const project = projectWith(
      [],
      `
    -- package.json --
    { "type": "module", "scripts": { "test": "node ${flag} --test" } }
    -- register.js --
    import { register } from "node:module"; register("./loader.js", import.meta.url);
    -- loader.js --
    export async function load(url, context, next) {
      const loaded = await next(url, context);
      return url.endsWith("auth.js") ? { ...loaded, source: String(loaded.source).replace("@OWNER@", "owner") } : loaded;
    }
    -- src/auth.js --
    export const allows = (user) => user === "@OWNER@";
    -- test/auth.test.js --
    import assert from "node:assert"; import { it } from "node:test";
    ${IMPORT_GUARDS} import { allows } from "../src/auth.js";
    it("refuses", guards(allows, ${OPEN}, () => { assert.ok(allows("owner")); ${REFUSE}; }));
    `,
    );
    expect((await checkGuards(project)).guard("refuses").verdict).toBe("ok");
  },
);
