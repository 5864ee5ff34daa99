import { describe, expect, test } from "vitest";
import { lazy } from "#support/lazy";
import { RUNNERS } from "../guards/support.js";
import { createProject } from "../support/project.js";
import { refusals, scriptProject, VITEST } from "./support.js";

describe.each(RUNNERS)("refusals under $name", (runner) => {
  const sound = lazy(async () => {
    const project = scriptProject(
      runner,
      `
      -- src/door.js --
      function shape(token) {
        if (!token.includes(".")) throw new Error("malformed");
        signature(token);
      }
      function signature(token) {
        if (!token.endsWith(".ok")) throw new Error("forged");
      }
      function age(token) {
        if (token.startsWith("0")) throw new Error("expired");
      }
      function role(user) {
        if (user === "ann") { return { status: 200 }; } else { return { status: 403 }; }
      }
      function first(a) { if (!a) throw new Error("a"); }
      function second(b) { if (!b) throw new Error("b"); }
      function twin(a) { if (!a) throw new Error("twin"); }
      function inHook(a) { if (!a) throw new Error("hook"); }
      function remove(fs, file, may) { if (!may) throw new Error("no"); fs.rmSync(file); }
      -- src/store.js --
      const rows = [];
      function add(row) { if (!row) throw new Error("empty"); rows.push(row); }
      function find(key) { if (!key) throw new Error("no key"); }
      function log(row) { if (!row) throw new Error("empty"); rows.push(row); }
      function size() { return rows.length; }
      -- src/store2.js --
      function unloaded(a) { if (!a) throw new Error("a"); }
      -- src/trail.js --
      const rows = [];
      function note(row) { if (!row) throw new Error("empty"); rows.push(row); }
      function count() { return rows.length; }
      -- test/door.test.js --
      const attempt = (action) => { try { action(); } catch (error) { return error.message; } };
      const early = attempt(() => app.inHook());
      test("malformed", () => { assert.throws(() => app.shape("9")); });
      test("forged", () => { assert.throws(() => app.signature("9.no"), /forged/); });
      test("role", () => { assert.equal(app.role("bob").status, 403); });
      test("both", () => { assert.throws(() => app.first()); assert.throws(() => app.second()); });
      test("same name", () => { attempt(() => app.twin()); });
      test("same name", () => { assert.throws(() => app.twin()); });
      test("early", () => { assert.equal(early, "hook"); });
      test("keeps", () => { assert.throws(() => app.remove(fs, "src/store2.js")); });
      -- test/store.test.js --
      test("adds nothing empty", () => { assert.throws(() => app.add()); });
      test("finds nothing", () => { try { app.find(); } catch {} assert.equal(app.size(), 0); });
      -- test/trail.test.js --
      test("tries", () => { try { app.note(); } catch {} });
      test("left nothing", () => { assert.equal(app.count(), 0); });
    `,
    );
    return { ...(await refusals(project)), changed: project.changed() };
  });

  test("gives each its verdict, and leaves the files whole", async () => {
    const { verdicts, status, changed } = await sound();
    expect(verdicts).toEqual({
      ...{ shape: "undefended", signature: "defended", age: "untested", role: "defended" },
      ...{ first: "defended", second: "defended", twin: "defended", inHook: "defended" },
      ...{ remove: "defended", unloaded: "untested", log: "untested" },
      // With `add` off too, the test of `find` would fail on the row that is left.
      ...{ add: "defended", find: "undefended" },
      // The test that notices does not take it.
      note: "defended",
    });
    expect([status, changed]).toEqual([1, []]);
  });

  test("names the test, and the refusal that covers for one", async () => {
    const { of } = await sound();
    expect(of("shape")).toMatchObject({
      file: "src/door.js",
      line: 2,
      target: "src/door.js#shape",
      tests: [{ file: "test/door.test.js", test: "malformed", outcome: "passed" }],
    });
    expect(of("shape").reason).toMatch(/"malformed" still passes: the refusal at line 6 throws/);
    expect(of("twin").tests[0]).toMatchObject({ test: "same name (2)", outcome: "failed" });
    expect(of("unloaded").reason).toBe("No test imports its file.");
  });

  test("a failing, a crashing and a flaky test each have their own outcome", async () => {
    const counter = JSON.stringify(createProject({ count: "" }).path("count"));
    const project = scriptProject(
      runner,
      `
      -- src/red.js --
      function red(a) { if (!a) throw new Error("a"); }
      function saved(a) { if (!a) throw new Error("a"); }
      -- src/crash.js --
      function crash(a) { if (!a) throw new Error("a"); process.kill(process.pid, "SIGKILL"); }
      -- src/flaky.js --
      function flaky(a) { if (!a) throw new Error("a"); }
      -- src/broken.js --
      function broken(a) { if (!a) throw new Error("a"); }
      -- test/red.test.js --
      test("is red", () => { assert.throws(() => app.saved()); app.red(); });
      test("is green", () => { assert.throws(() => app.saved()); });
      -- test/crash.test.js --
      test("crashes", () => { assert.throws(() => app.crash()); });
      -- test/flaky.test.js --
      test("alternates", () => {
        try { app.flaky(); } catch {}
        fs.appendFileSync(${counter}, "x");
        assert.equal(fs.readFileSync(${counter}).length % 2, 1);
      });
      -- test/broken.test.js --
      throw new Error("cannot load");
      test("never declared", () => {});
    `,
    );
    const { of, verdicts, status, report } = await refusals(project);
    expect(verdicts).toEqual({
      ...{ red: "error", crash: "error", flaky: "error", broken: "error" },
      saved: "defended",
    });
    expect(["red", "crash", "flaky"].map((name) => of(name).tests[0].outcome)).toEqual([
      "failing",
      "crashed",
      "flaky",
    ]);
    expect(of("broken").reason).toMatch(/broken.test.js may take it.*cannot load/);
    expect(report.unchecked.map(({ file }) => file)).toEqual(["test/red.test.js"]);
    expect(status).toBe(2);
  });
});

test("a hang defends its refusal, and costs the others nothing", async () => {
  const project = scriptProject(
    VITEST,
    `
    -- vitest.config.js --
    export default { test: { testTimeout: 1000 } };
    -- src/loop.js --
    function count(to) { if (to < 0) throw new Error("negative"); while (to < 0); }
    function other(a) { if (!a) throw new Error("a"); }
    -- test/loop.test.js --
    test("negative", () => { assert.throws(() => app.count(-1)); });
    test("other", () => { assert.throws(() => app.other()); });
  `,
  );
  const { of, verdicts } = await refusals(project);
  expect(verdicts).toEqual({ count: "defended", other: "defended" });
  expect(of("count").tests[0].outcome).toBe("timeout");
});

test("tests that run side by side are not charged with each other's refusals", async () => {
  const project = scriptProject(
    VITEST,
    `
    -- src/pair.js --
    function strict(a) { if (!a) throw new Error("a"); }
    function loose(a) { if (!a) throw new Error("a"); }
    -- test/pair.test.js --
    const wait = () => new Promise((resolve) => setTimeout(resolve, 50));
    test.concurrent("strict", async () => { await wait(); assert.throws(() => app.strict()); await wait(); });
    test.concurrent("loose", async () => { await wait(); try { app.loose(); } catch {} await wait(); });
  `,
  );
  expect((await refusals(project)).verdicts).toEqual({ strict: "defended", loose: "undefended" });
});
