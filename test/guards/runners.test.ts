// What must hold under every runner. Each runner checks one project, once.
import { describe, expect, test } from "vitest";
import { checkGuards, IMPORT_GUARDS, projectWith, REQUIRE_GUARDS, sharedRun } from "./support.js";

const NAMES = "allows, makeCheck, spin, pause, ROLE, count";
const ES = {
  exports: `export { ${NAMES} };`,
  imports: `import assert from "node:assert"; import fs from "node:fs"; ${IMPORT_GUARDS} import { ${NAMES} } from "../src/rules.js";`,
};
const RUNNERS = [
  {
    name: "Vitest",
    packages: ["vitest"],
    manifest: { type: "module" },
    exports: ES.exports,
    imports: `import { afterAll, beforeAll, describe, test } from "vitest"; ${ES.imports}`,
    limited: (title, body) => `test("${title}", ${body}, 20);`,
  },
  {
    name: "Jest",
    packages: ["jest"],
    manifest: { devDependencies: { jest: "*" } },
    exports: `module.exports = { ${NAMES} };`,
    imports: `const assert = require("node:assert"), fs = require("node:fs"); ${REQUIRE_GUARDS} const { ${NAMES} } = require("../src/rules");`,
    limited: (title, body) => `test("${title}", ${body}, 20);`,
  },
  {
    name: "node:test",
    packages: [],
    manifest: { type: "module" },
    exports: ES.exports,
    imports: `import test, { after as afterAll, before as beforeAll, describe } from "node:test"; ${ES.imports}`,
    limited: (title, body) => `test("${title}", { timeout: 20 }, ${body});`,
  },
];

const guarded = (path: string, from: string, to: string, body: string) =>
  `guards("../src/rules.js#${path}", { replace: [[${JSON.stringify(from)}, ${JSON.stringify(to)}]] }, ${body})`;
const opened = (body: string) => guarded("allows", 'user === "owner"', "true", body);
const STRICT = opened('() => { assert.strictEqual(allows("guest"), false); }');
const LOOSE = opened('() => { assert.strictEqual(typeof allows("guest"), "boolean"); }');

describe.each(RUNNERS)("under $name", ({ packages, manifest, exports, imports, limited }) => {
  const fixture = `
    -- package.json --
    ${JSON.stringify(manifest)}
    -- src/rules.js --
    function allows(user) {
      if (user === "banned") {
        return false
      }
      return user === "owner"
    }
    function makeCheck(minimum) {
      const floor = Math.max(minimum, 8)
      return (text) => text.length >= floor
    }
    function spin(n) { while (n > 0) n -= 1; return n }
    const pause = () => new Promise((resolve) => setTimeout(resolve, 100))
    const role = () => "guest"
    const ROLE = role().trim()
    let uses = 0
    const count = () => ++uses
    ${exports}
    -- test/rules.test.js --
    ${imports}
    describe("strict", () => { test("refuses (a+b)", ${STRICT}); test("Refuses (a+b)", ${LOOSE}) })
    describe("loose", () => {
      test("refuses (a+b)", ${LOOSE})
      test("refuses (a+b)", () => { assert.strictEqual(allows("guest"), false) })
    })
    describe("unrelated", () => {
      beforeAll(() => { throw new Error("must not run") })
      test("is red", () => { throw new Error("must not run") })
    })
    for (const user of ["owner", "guest"]) {
      test(\`row \${user}\`, ${opened('() => { assert.strictEqual(allows(user), user === "owner"); }')})
    }
    describe("factory", () => {
      const check = makeCheck(1)
      test("ran early", ${guarded("makeCheck", "8", "0", '() => { assert.ok(!check("abc")); }')})
    })
    test("import time", ${guarded("role", "guest", "admin", '() => { assert.strictEqual(ROLE, "guest"); }')})
    test("fresh state", ${opened('() => { allows("guest"); assert.strictEqual(count(), 1); }')})
    test("other branch", ${guarded("allows", "return false", "return true", '() => { assert.ok(!allows("guest")); }')})
    test("no call", ${opened("() => {}")})
    test("crash", ${guarded("allows", 'user === "owner"', "user.a.b", '() => { allows("guest"); }')})
    test("loop", ${guarded("spin", "n -= 1", "n -= 0", "() => { spin(2); }")})
    ${limited("slow", guarded("pause", "100", "200", "async () => { await pause(); }"))}
    test("red", ${opened('() => { console.log("a clue"); assert.ok(allows("guest")); }')})
    test("once", ${opened('() => { allows("guest"); fs.writeFileSync("lock", "", { flag: "wx" }); }')})
    test("dies", ${opened('() => { process.kill(process.pid, "SIGKILL"); }')})
    test("dies on the defect", ${opened('() => { if (allows("guest")) process.kill(process.pid, "SIGKILL"); }')})
    if (process.env.NOWHERE_SET) test("never declared", ${STRICT})
    describe("hooked", () => {
      afterAll(() => { assert.ok(!allows("guest")) })
      test("blind", ${LOOSE})
    })
    test("import crash", ${guarded("role", '"guest"', "undefined", "() => {}")})
    test("colours", ${opened('() => { assert.strictEqual(process.env.NO_COLOR, undefined); assert.ok(!allows("guest")); }')})
    test("last", ${STRICT})
    `;
  const run = sharedRun(packages, fixture);
  const guard = async (name: string) => (await run()).guard(name);

  test("a test that sees the defect is ok", async () => {
    expect(await guard("strict > refuses (a+b)")).toMatchObject({
      file: "test/rules.test.js",
      line: 2,
      target: "src/rules.js#allows",
      verdict: "ok",
      calls: 1,
      variants: [{ id: "replace#1", outcome: "killed", killedBy: "assertion" }],
    });
  });

  test.each(["strict > Refuses (a+b)", "loose > refuses (a+b)"])(
    "%s gets no credit for a test whose name is alike or the same",
    async (name) => {
      expect(await guard(name)).toMatchObject({
        verdict: "non-discriminating",
        calls: 1,
        variants: [{ outcome: "survived", change: { line: 5, after: "return true" } }],
      });
    },
  );

  test("every row of a computed title runs", async () => {
    expect(await guard("row ${user}")).toMatchObject({ verdict: "ok", calls: 2 });
  });

  test.each(["factory > ran early", "import time"])("%s: earlier calls count", async (name) => {
    expect(await guard(name)).toMatchObject({ verdict: "ok", calls: 1 });
  });

  test("each run has fresh module state", async () => {
    expect(await guard("fresh state")).toMatchObject({ verdict: "non-discriminating" });
  });

  test("a survivor says whether its line or its function was missed", async () => {
    expect((await guard("other branch")).reason).toContain("the changed line was not reached");
    expect((await guard("loose > refuses (a+b)")).reason).not.toContain("not reached");
    expect(await guard("no call")).toMatchObject({
      verdict: "non-discriminating",
      calls: 0,
      reason: expect.stringContaining("never executed"),
    });
  });

  test.each(["crash", "import crash"])("a kill by a %s is marked", async (name) => {
    expect(await guard(name)).toMatchObject({
      verdict: "ok",
      reason: expect.stringContaining("by a crash"),
      variants: [{ outcome: "killed", killedBy: "crash" }],
    });
  });

  test("a synchronous loop is stopped, and is a kill", async () => {
    expect(await guard("loop")).toMatchObject({
      verdict: "ok",
      variants: [{ outcome: "timeout" }],
    });
  });

  test("the test's own time-out neither fails the baseline nor fakes a kill", async () => {
    expect(await guard("slow")).toMatchObject({ verdict: "non-discriminating" });
  });

  test.each([
    ["red", /^The baseline failed \(\w*Error/],
    ["once", /control failed .*EEXIST/],
    ["dies", /^The baseline broke off/],
    ["dies on the defect", /^The run of replace#1 broke off/],
    ["never declared", /no test matched/],
    ["hooked > blind", /^The run of replace#1 .* outside the test/],
  ])("%s is an error", async (name, reason) => {
    expect(await guard(name)).toMatchObject({
      verdict: "error",
      reason: expect.stringMatching(reason),
    });
  });

  test("a test sees the colour settings of an ordinary run", async () => {
    expect(await guard("colours")).toMatchObject({ verdict: "ok" });
  });

  test.each([
    ["row guest", "ok", "replace#1"],
    ["strict > Refuses (a+b)", "non-discriminating", "still passes"],
    ["row gust", "error", 'no test matched (the nearest is "row guest")'],
  ])("asked for by name, %s is %s", async (name, verdict, words) => {
    const { guard } = await checkGuards(
      projectWith(packages, fixture),
      ...["--file", "test/rules.test.js", "--test", name, "--target", "src/rules.js#allows"],
      ...['--replace=user === "owner"', "--with=true"],
    );
    expect(guard(name)).toMatchObject({ verdict, reason: expect.stringContaining(words) });
  });

  test("an error shows the log, and the guards after it are still checked", async () => {
    expect((await guard("red")).log).toMatch(/a clue|AssertionError|assert\./);
    expect(await guard("last")).toMatchObject({ verdict: "ok" });
    expect(await run()).toMatchObject({ status: 2, changed: [] });
  });
});
