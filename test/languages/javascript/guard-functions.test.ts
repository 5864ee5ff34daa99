import { describe, expect, test } from "vitest";
import { functionsAt, namedFunctions } from "#languages/javascript/guards/functions";
import { generatedVariants } from "#languages/javascript/guards/variants";
import { parseScript } from "#languages/javascript/parse";
import { applyEdits } from "#support/edits";

const parse = (code: string) => parseScript("a.ts", code).tree;

describe("paths", () => {
  test.each([
    ["function f() {} const g = () => {}, h = function inner() {};", ["f", "g", "h"]],
    ["export default function () {}", ["default"]],
    ["export default class { m() {} }", ["default.m"]],
    [
      "class A { constructor() { this.set = () => {}; } static s() {} #p() {} field = () => {}; get g() {} }",
      ["A.constructor", "A.set", "A.s", "A.#p", "A.field", "A.g"],
    ],
    [
      "const o = Object.freeze({ m() {}, deep: { 'a-b': () => {} } } as const);",
      ["o.m", "o.deep.a-b"],
    ],
    ["function f() { const inner = () => {}; return () => {}; }", ["f", "f.inner", "f.<return>"]],
    ["const f = () => async function named() {};", ["f", "f.named"]],
    ["function f() { return { get() {} }; }", ["f", "f.get"]],
    ["const f = (() => () => {})();", ["f", "f.<return>"]],
    ["const f = memoize(() => {}, () => {});", ["f"]],
    ["const names = rows.map(() => {});", []],
    [
      "exports.a = () => {}; module.exports = { b() {} }; A.prototype.c = function () {};",
      ["a", "b", "A.c"],
    ],
    ["namespace N.M { export function f() {} }", ["N.M.f"]],
    ["function f(a: string): void; function f(a) {} declare function g(): void;", ["f"]],
    ["function f() { on(() => { const inner = () => {}; }); }", ["f", "f.inner"]],
  ])("%s", (code, paths) => {
    const tree = parse(code);
    expect(namedFunctions(tree).map(({ path }) => path)).toEqual(paths);
    for (const path of paths) expect(functionsAt(tree, path.split("."))[0].path).toBe(path);
  });

  test.each([
    ["const f = () => function named() {};", "f.<return>"],
    ["export default function named() {}", "default"],
    ["function f() { return { get() {} }; }", "f.<return>.get"],
    ["const o = { 'user.delete'() {} };", "o.user.delete"],
  ])("%s is also %s", (code, path) => {
    expect(functionsAt(parse(code), path.split("."))).toHaveLength(1);
  });

  test("an inner function is not found without its outer one", () => {
    expect(functionsAt(parse("function f() { function inner() {} }"), ["inner"])).toEqual([]);
  });
});

describe("generated variants", () => {
  const variantsOf = (code: string) => {
    const tree = parse(code);
    const variants = generatedVariants(tree, functionsAt(tree, ["f"])[0].node);
    return Object.fromEntries(variants.map(({ id, edit }) => [id, applyEdits(code, [edit])]));
  };

  test("cover the function's own body only", () => {
    const code = "function f(a = b > 1) { g(() => { if (c == 1); }); if (a /* < */ < 2); }";
    expect(variantsOf(code)).toEqual({
      "return-true": code.replace("{ g", "{ return true; g"),
      "return-false": code.replace("{ g", "{ return false; g"),
      "return-undefined": code.replace("{ g", "{ return undefined; g"),
      "negate-if#1": code.replace("(a /* < */ < 2)", "(!(a /* < */ < 2))"),
      "flip-cmp#1": code.replace("< 2", ">= 2"),
    });
  });

  test("are numbered in source order, whatever precedes the function", () => {
    const variants = variantsOf("if (z === 0); const f = () => a === 1 || b !== 2;");
    expect(variants["flip-cmp#2"]).toBe("if (z === 0); const f = () => a === 1 || b === 2;");
  });

  test("keep a directive first, and an object body whole", () => {
    expect(variantsOf('function f() { "use strict" }')["return-true"]).toBe(
      'function f() { "use strict"; return true; }',
    );
    expect(variantsOf("const f = () => ({ a });")["return-true"]).toBe("const f = () => (true);");
  });

  test("give a generator no constant returns", () => {
    expect(Object.keys(variantsOf("function* f() { if (a) yield 1; }"))).toEqual(["negate-if#1"]);
  });
});
