import { expect, test } from "vitest";
import { parseScript } from "#languages/javascript/parse";
import { testCallsOf } from "#languages/javascript/test-calls";

function callsIn(text: string) {
  const { tree } = parseScript("a.test.ts", text);
  return testCallsOf(tree).map(({ runner, kind, modifiers, title }) =>
    [runner, kind, ...modifiers.map(({ name }) => name), title && tree.textOf(title)]
      .filter(Boolean)
      .join(" "),
  );
}

test.each([
  [`describe("a", () => { before(() => {}); xit("b"); })`, [`suite "a"`, "hook", `test skip "b"`]],
  [`import { it as t } from "vitest"; t.concurrent("a", f)`, [`vitest test concurrent "a"`]],
  [`import * as v from "vitest"; v.test.skipIf(x)("a", f)`, [`vitest test skipIf "a"`]],
  [`import check from "node:test"; check.describe("a", f)`, [`node suite "a"`]],
  [`const t = require("node:test"); t("a", f)`, [`node test "a"`]],
  [`const { it: t } = require("@jest/globals"); t.each\`x\`("a", f)`, [`jest test each "a"`]],
  [
    `import { test as base } from "@playwright/test"; const t = base.extend({});
     t.describe.serial("a", () => { t.beforeEach(f); t.skip(x, "why"); t.use({}); })`,
    [`playwright suite serial "a"`, "playwright hook"],
  ],
  [`import { dbTest } from "./db"; dbTest.skipIf(x)("a", () => {})`, [`test skipIf "a"`]],
  [`const maybe = x ? it.skip : it; maybe("a", f)`, [`test "a"`]],
  [`itIf(x)("a", () => {})`, [`test "a"`]],
  [`import { runTest } from "./db"; runTest("a")`, []],
  [`function test() {} test("a", f); /a/.test("a"); (it) => it("a", f)`, []],
  [`const a = b, b = a; a("a", f)`, []],
])("%s", (text, expected) => {
  expect(callsIn(text)).toEqual(expected);
});

test.each([`test("a", { skip: true }, wrap(f))`, `test("a", wrap(f), { skip: true })`])(
  "tells the options from the body in %s",
  (text) => {
    const { tree } = parseScript("a.test.ts", text);
    const [{ options, body }] = testCallsOf(tree);
    expect([tree.textOf(options), tree.textOf(body)]).toEqual(["{ skip: true }", "wrap(f)"]);
  },
);
