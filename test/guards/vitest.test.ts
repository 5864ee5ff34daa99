import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../support/cli.js";
import { VITEST } from "../support/project.js";
import { checkGuards, IMPORT_GUARDS, projectWith, sharedRun } from "./support.js";

const AUTH = `-- src/auth.ts --
    export const allows = (user: string): boolean => user === "owner";`;
const HEAD = `import { expect, test, vi } from "vitest"; ${IMPORT_GUARDS} import { allows } from "../src/auth.js";`;
const OPEN = '{ mustKill: ["return-true"] }';
const REFUSES = `test("refuses", guards(allows, ${OPEN}, () => expect(allows("guest")).toBe(false)));`;

describe("under Vitest", () => {
  describe("with projects, plugins and setup files", () => {
    const checked = sharedRun(
      ["vitest"],
      `
    -- vitest.config.js --
    const stamp = { name: "stamp", enforce: "pre", transform: (code) => code.replace("@STAMP@", "stamped") };
    export default { test: { update: true, coverage: { enabled: true }, projects: [
      { plugins: [stamp], oxc: { decorator: { legacy: true } }, test: { name: "unit", include: ["test/*.test.ts"], setupFiles: ["./setup.ts"], isolate: false, testTimeout: 20 } },
      { test: { name: "client", include: ["client/*.test.ts"], environment: "./client/environment.js" } },
      { test: { name: "vm", include: ["vm/*.test.ts"], pool: "vmThreads" } },
      { test: { name: "threads", include: ["threads/*.test.ts"], pool: "threads", server: { deps: { external: [/native/] } } } },
    ] } };
    -- setup.ts --
    import { allows } from "./src/auth.js";
    globalThis.guestAllowed = allows("guest");
    ${AUTH}
    -- src/kinds.ts --
    export const stamped = (): string => "@STAMP@".concat("!");
    const traced = (_target: object, _key: string, descriptor: PropertyDescriptor) => descriptor;
    class Base { constructor(readonly size: number) {} fits(n: number) { return n <= this.size; } }
    export class Box extends Base {
      constructor(size: number, private readonly sealed = true) { super(Math.min(size, 5)); }
      @traced async takes(n: number) { return super.fits(n) && this.#isWhole(n); }
      #isWhole(n: number) { return n % 1 === 0; }
      *open() { if (!this.sealed) yield "contents"; }
    }
    const once = <T>(compute: () => T) => { let held: T; return () => (held ??= compute()); };
    export const limit = once(() => 3);
    -- src/native.js --
    export const isOdd = (n) => n % 2 === 1;
    -- src/legacy.cjs --
    exports.isEven = (n) => n % 2 === 0;
    -- test/auth.test.ts --
    ${HEAD}
    import { createRequire } from "node:module";
    import { Box, limit, stamped } from "../src/kinds.js";
    vi.setConfig({ testTimeout: 10 });
    ${REFUSES}
    test("setup", guards(allows, ${OPEN}, () => expect(globalThis.guestAllowed).toBe(false)));
    test("plugin", guards(stamped, { replace: [["!", "?"]] }, () => expect(stamped()).toBe("stamped!")));
    test("decorated", guards(Box.prototype.takes, { replace: [["super.fits(n)", "true"]] }, () => expect(new Box(1).takes(2)).resolves.toBe(false)));
    test("private", guards("../src/kinds.ts#Box.#isWhole", ${OPEN}, () => expect(new Box(1).takes(0.5)).resolves.toBe(false)));
    test("constructor", guards("../src/kinds.ts#Box.constructor", { replace: [["5", "50"], ["= true", "= false"]] }, () => expect(new Box(9)).toEqual({ size: 5, sealed: true })));
    test("generator", guards(Box.prototype.open, () => expect([...new Box(1).open()]).toEqual([])));
    test("memoised", guards(limit, { replace: [["3", "4"]] }, () => expect(limit()).toBe(3)));
    test("required", guards("../src/legacy.cjs#isEven", ${OPEN}, () => expect(createRequire(import.meta.url)("../src/legacy.cjs").isEven(1)).toBe(false)));
    test.each([["owner", true], ["guest", false]])("%s gets %s", guards(allows, ${OPEN}, (user, answer) => expect(allows(user)).toBe(answer)));
    test.extend({ user: "guest" })("fixture", guards(allows, ${OPEN}, ({ user }) => expect(allows(user)).toBe(false)));
    test("slow", guards(allows, ${OPEN}, async () => { await new Promise((done) => setTimeout(done, 80)); expect(allows("guest")).toBe(false); }));
    test("snapshot", guards(allows, ${OPEN}, () => { expect(allows("guest")).toMatchInlineSnapshot(\`false\`); }));
    test("bows out", guards(allows, (context) => context.skip()));
    test.skipIf(process.pid > 0)("gated", guards(allows, () => {}));
    test("late error", guards(allows, async () => { void Promise.reject(new Error("late")); await new Promise((done) => setTimeout(done, 20)); }));
    -- test/mocked.test.ts --
    ${HEAD}
    import { limit } from "../src/kinds.js";
    vi.mock("../src/kinds.js");
    test("mocked", guards(limit, ${OPEN}, () => expect(limit()).toBeFalsy()));
    -- client/environment.js --
    export default { name: "like-jsdom", viteEnvironment: "client", transformMode: "web", setup: () => ({ teardown() {} }) };
    -- client/auth.test.ts --
    ${HEAD}
    ${REFUSES.replace("refuses", "client environment")}
    -- vm/auth.test.ts --
    ${HEAD}
    ${REFUSES.replace("refuses", "vm pool")}
    -- threads/odd.test.ts --
    ${HEAD}
    import { isOdd } from "../src/native.js";
    test("externalised", guards(isOdd, ${OPEN}, () => expect(isOdd(2)).toBe(false)));
    -- elsewhere/auth.test.ts --
    ${HEAD}
    ${REFUSES.replace("refuses", "left out")}
    `,
    );

    test.each([
      ...["refuses", "setup", "plugin", "decorated", "private", "constructor", "generator"],
      ...[
        "memoised",
        "required",
        "%s gets %s",
        "fixture",
        "slow",
        "vm pool",
        "externalised",
        "client environment",
      ],
    ])("%s is ok", async (name) => {
      const { verdict, reason, log } = (await checked()).guard(name);
      expect(verdict, `${reason}\n${log}`).toBe("ok");
    });

    test("a variant does not rewrite an inline snapshot", async () => {
      const { guard, changed } = await checked();
      expect(guard("snapshot")).toMatchObject({ variants: [{ killedBy: "assertion" }] });
      expect(changed).toEqual([]);
    });

    test("a generated variant is said to prove little", async () => {
      expect((await checked()).guard("generator").reason).toContain("proves little");
    });

    test.each([
      ["bows out", "error", "skipped"],
      ["gated", "error", "skipped"],
      ["late error", "error", "outside the test"],
      ["left out", "error", "leaves the file out"],
      ["mocked", "non-discriminating", "never executed"],
    ])("%s is %s", async (name, verdict, words) => {
      const reason = expect.stringContaining(words);
      expect((await checked()).guard(name)).toMatchObject({ verdict, reason });
    });
  });

  test.each([
    ["by default", "{}"],
    [
      "in a project",
      "{ projects: [{ test: { fsModuleCache: true, experimental: { fsModuleCache: true } } }] }",
    ],
  ])("the module cache on disk neither hides a variant nor keeps one: %s", async (_, settings) => {
    const project = projectWith(
      ["vitest"],
      `
    -- vitest.config.js --
    export default { test: ${settings} };
    ${AUTH}
    -- test/auth.test.ts --
    ${HEAD}
    ${REFUSES}
    `,
    );
    const plainRun = () =>
      run(project.root, process.execPath, [path.join(VITEST, "vitest.mjs"), "run"]);
    const caches = () =>
      fs
        .readdirSync(project.path("node_modules"))
        .filter((name) => name.includes("vite"))
        .filter((name) => name.startsWith("."))
        .flatMap((name) =>
          fs.readdirSync(project.path(`node_modules/${name}`), { recursive: true }),
        );
    expect((await checkGuards(project)).guard("refuses").verdict).toBe("ok");
    expect(caches()).toEqual([]);
    expect((await plainRun()).status).toBe(0);
    const filled = caches();
    expect((await checkGuards(project)).guard("refuses").verdict).toBe("ok");
    expect(caches()).toEqual(filled);
    expect((await plainRun()).status).toBe(0);
  });

  test("a variant that a plugin's own cache hides is an error, not a survivor", async () => {
    const project = projectWith(
      ["vitest"],
      `
    -- vitest.config.js --
    const seen = new Map();
    export default { plugins: [{ name: "stale", enforce: "pre", transform(code, id) {
      if (!seen.has(id)) seen.set(id, code);
      return id.endsWith("auth.ts") ? seen.get(id) : code;
    } }] };
    ${AUTH}
    -- test/auth.test.ts --
    ${HEAD}
    ${REFUSES}
    `,
    );
    expect((await checkGuards(project)).guard("refuses")).toMatchObject({
      verdict: "error",
      reason: expect.stringContaining("never loaded"),
    });
  });

  test("errors outside tests are let through if the configuration says so", async () => {
    const project = projectWith(
      ["vitest"],
      `
    -- vitest.config.js --
    export default { test: { dangerouslyIgnoreUnhandledErrors: true } };
    ${AUTH}
    -- test/auth.test.ts --
    ${HEAD}
    void Promise.reject(new Error("tolerated"));
    ${REFUSES}
    `,
    );
    expect((await checkGuards(project)).guard("refuses").verdict).toBe("ok");
  });

  test("a runner that exits badly after good results makes them errors", async () => {
    const project = projectWith(
      ["vitest"],
      `
    -- package.json --
    { "type": "module", "scripts": { "test": "cross-env PHASE=closing vitest run --config unit.config.js" } }
    -- unit.config.js --
    export default { test: { globalSetup: "./global.js" } };
    -- global.js --
    export function teardown() { console.error(process.env.PHASE.toUpperCase(), "went wrong"); process.exitCode = 3; }
    ${AUTH}
    -- test/auth.test.ts --
    ${HEAD}
    ${REFUSES}
    `,
    );
    expect((await checkGuards(project)).guard("refuses")).toMatchObject({
      verdict: "error",
      reason: expect.stringContaining("exited with status 3"),
      log: expect.stringContaining("CLOSING went wrong"),
    });
  });
});
