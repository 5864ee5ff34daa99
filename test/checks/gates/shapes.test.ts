import { expect, test } from "vitest";
import { gatesIn } from "./support.js";

const KEY = "process.env.LIVE_KEY";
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
