import { expect, test } from "vitest";
import { gatesIn } from "./support.js";

const KEY = "process.env.LIVE_KEY";
const FIXTURE = `import { journey } from "./fixtures";`;
const PLAYWRIGHT = `import { test } from "@playwright/test";`;

test.each([
  [`it.concurrent.skipIf(«!${KEY}»)("a", f)`],
  [`describe.runIf(«${KEY}»).each([1])("a", f)`],
  [`import { dbCase } from "./db"; dbCase.skipIf(«!${KEY}»)("a", f)`],
  [`import { test } from "bun:test"; test.if(«${KEY}»)("a", f)`],
  [`const maybe = «!${KEY}» ? it.skip : it;`],
  [`const maybe = «${KEY}» ? describe : xdescribe;`],
  [`describe[«${KEY}» ? "only" : "skip"]("a", f)`],
  [`let suite = describe; if («!${KEY}») suite = describe.skip;`],
  [`const options = { skip: «!${KEY} && "no key"» }; test("a", options, f)`],
  [`const skip = !${KEY};\ntest("a", { «skip» }, f)`],
  [`test("a", (t) => t.test("b", { skip: «!${KEY}» }, f))`],
  [
    `describe("a", () => {\n let key;\n before(() => {\n key = ${KEY};\n });\n it("b", () => { if («!key») return; }); })`,
  ],
  [`test("a", ({ skip }) => { skip(«!${KEY}», "why"); })`],
  [`test("a", (c) => { if («!${KEY}») return c.skip("why"); })`],
  [`test("a", (t) => { «${KEY}» || t.skip(); })`],
  [`test("a", (t) => { if («!${KEY}») t.skip(reason); })`],
  [`beforeEach(function () { if («${KEY}») { connect(); } else { this.skip(); } })`],
  [`export function needsKey(ctx) { if («!${KEY}») ctx.skip(); }`],
  [`${PLAYWRIGHT} test.fixme(«!${KEY}», "why");`],
  [`${PLAYWRIGHT} test.skip(() => «!${KEY}»);`],
  [`${PLAYWRIGHT} test("a", () => { if («!${KEY}») test.skip(true, "why"); });`],
  [`${PLAYWRIGHT} test("a", () => { if («!${KEY}») test.skip(); });`],
  [`${PLAYWRIGHT} test("a", ({}, info) => { info.skip(«!${KEY}»); });`],
  [`${PLAYWRIGHT} test("a", () => { test.info().skip(«!${KEY}»); });`],
  [
    `it("a", () => {\n const key = ${KEY};\n if («!key») {\n // we expect one\n console.warn("should be set"); return; }\n expect(1).toBe(1); })`,
  ],
  [`test("a", guards("./a#b", async () => { if («!${KEY}») return; }))`],
  [`describe("a", () => { if («!${KEY}») return; it("b", f); })`],
  [`if («!${KEY}») { it.skip("a", f); } else { it("a", f); it("b", f); }`],
  [`if («!${KEY}») { it("no key", () => {}); } else { it("a", f); }`],
  [`«${KEY}» && it("a", f);`],
  [`it("a", () => { if («${KEY}») { expect(1).toBe(1); } })`],
  [`const itIf = (ok) => (ok ? it : it.skip);\n«itIf(${KEY})»("a", () => {});`],
  [`defineGate({ checks: { key: async () => («{ ok: !!${KEY}, detail: "x" }») } })`],
  [`it("a", function () { if («!Cypress.env("LIVE_KEY")») this.skip(); })`],
  [`import { describe as d } from "vitest"; if («${KEY}») { d("a", f); }`],
  [`test({ skip: «!${KEY}» }, () => {})`],
  [`test("a", «${KEY} ? {} : { skip: "no key" }», () => {})`],
  [`test("a", «{ ...(${KEY} ? {} : { skip: true }) }», () => {})`],
  [`const maybe = «${KEY}» ? it : it.todo;`],
  [`const maybe = «${KEY}» ? describe : () => {};`],
  [`const maybe = («${KEY}» && describe) || describe.skip;`],
  [`function pick() { if («!${KEY}») return describe.skip; return describe; }`],
  [`const maybe = (ok) => (ok ? it : it.skip);\n«maybe(${KEY})»("a", () => {});`],
  [
    `function live(ok, name, f) { return ok ? it(name, f) : it.skip(name, f); }\nlive(«${KEY}», "a", () => {});`,
  ],
  [
    `function need(t, key) { if (!process.env[key]) t.skip(); }\nit("a", (t) => { need(t, «"LIVE_KEY"»); });`,
  ],
  [`${FIXTURE} journey.skip(«!${KEY}», "why");`],
  [`${FIXTURE} («${KEY}» ? journey : journey.skip)("a", f);`],
  [`${FIXTURE} journey("a", { skip: «!${KEY}» }, () => {});`],
  [`${FIXTURE} journey("a", () => { if («!${KEY}») return; });`],
  [`const live = test.extend({ api: ({ skip }, use) => { skip(«!${KEY}»); } });`],
  [`it("a", () => { if («!${KEY}») pending("why"); })`],
  [`it("a", function () { const self = this; if («!${KEY}») self.skip(); })`],
  [`it("a", () => { const api = connect(); if («${KEY}») expect(api).toBe(1); })`],
  [`it("a", () => { if («!${KEY}») console.log("no key"); else expect(1).toBe(2); })`],
  [`it("a", () => { if («!${KEY}») { expect(true).toBe(true); return; } expect(1).toBe(2); })`],
  [`function body() { if («!${KEY}») return; }\nit("a", body);`],
  [`if («${KEY}») rows.forEach((row) => { it(row, f); });`],
  [`if («!${KEY}») process.exit(0);\nit("a", f);`],
  [`const { LIVE_KEY } = Cypress.env(); («LIVE_KEY» ? it : it.skip)("a", f);`],
])("reports the condition in %s", (marked) => {
  const found = gatesIn({ "test/a.test.js": marked.replace(/[«»]/g, "") });
  expect(found.map(({ key, text }) => [key, text])).toEqual([
    ["LIVE_KEY", /«(.*)»/.exec(marked)[1]],
  ]);
});

test.each([
  `it("a", () => { expect(1).toBe(1); if (!${KEY}) return; expect(2).toBe(2); })`,
  `it("a", () => { if (!${KEY}) { expect(call).toThrow(); return; } })`,
  `it("a", () => { const f = () => { if (!${KEY}) return; }; })`,
  `afterAll(() => { if (!${KEY}) return; clean(); })`,
  `describe("a", () => { it("b", f); if (!${KEY}) return; afterAll(f); })`,
  `if (${KEY}) it("real", f); else it("mocked", g);`,
  `if (${KEY}) beforeAll(f);`,
  `it("a", () => { if (${KEY}) expect(1).toBe(1); else expect(2).toBe(2); })`,
  `it("a", async () => { if (!${KEY}) await cursor.skip(); })`,
  `it("a", (t) => { try { go(); } catch { if (!${KEY}) t.skip(); } })`,
  `it("a", async (t) => { if (!${KEY}) { if (await isDown()) t.skip(); } })`,
  `it.skip("a", () => { if (!${KEY}) return; })`,
  `const label = ${KEY} ? "it" : "skip";`,
  `${PLAYWRIGHT} test.slow(!${KEY});`,
  `defineGate({ checks: { up: async () => (await fetch(${KEY})).ok } })`,
  `it("a", async () => { await checkAll(); if (!${KEY}) return; await screenshot(); })`,
  `it("a", () => { expectOpen(); if (!${KEY}) return; expect(1).toBe(1); })`,
  `if (!${KEY}) process.exit(1);\nit("a", f);`,
  `import { route } from "./server"; it("a", () => { route("/a", () => { if (!${KEY}) return; }); })`,
  `function requireEnv(key) { if (!process.env[key]) throw new Error(key); }\nit("a", () => { requireEnv("LIVE_KEY"); });`,
  `if (${KEY}) rows.forEach((row) => it(row, f)); else it("mocked", g);`,
])("leaves alone %s", (code) => {
  expect(gatesIn({ "test/a.test.js": code })).toEqual([]);
});

test("follows a tester factory into another file", () => {
  const found = gatesIn({
    "test/when.js": `export function describeIf(ok) { return ok ? describe : describe.skip; }`,
    "test/a.test.js": `import { describeIf } from "./when.js";\ndescribeIf(${KEY})("a", () => {});`,
  });
  expect(found).toMatchObject([{ file: "test/a.test.js", key: "LIVE_KEY" }]);
});

test("follows a helper that is told which keys to skip without into another file", () => {
  const found = gatesIn({
    "test/keys.js": `${PLAYWRIGHT} export function skipWithout(...keys) {
      const missing = keys.filter((key) => !process.env[key]);
      test.skip(missing.length > 0, "no key");
    }`,
    "test/a.test.js": `import { skipWithout } from "./keys.js";\nskipWithout("LIVE_KEY");`,
  });
  expect(found).toMatchObject([{ file: "test/a.test.js", key: "LIVE_KEY" }]);
});
