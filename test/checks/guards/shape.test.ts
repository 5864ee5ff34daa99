import { describe, expect, test } from "vitest";
import { describeFault } from "#checks/guards/messages";
import { findGuardFaults } from "#checks/guards/shape";
import { declarationsIn } from "#model/guards/declarations";
import { findingsOf, registryOf } from "../../support/registry.js";

const SOURCES = {
  "src/auth.ts": `
export function allows(user: string, level = 1) {
  const isOwner = user === "owner";
  if (level > 2) return false;
  if (level < 0) return false;
  return isOwner;
}
export const MAX = 3;
export function pick(strict: boolean) {
  if (strict) return (n: number) => n > 1;
  return (n: number) => n > 0;
}
class Base { check() { return 1; } }
export class Door extends Base { open() { return 2; } }
export const door = new Door();
function hidden() { return 3; }
export { hidden as shown };
export default hidden;
export const cached = memoize(hidden);
export const listed = [1].map(hidden);
export function* all() { yield 1; }
`,
  "src/index.ts": 'export * from "./auth.js"; export { allows as permits } from "./auth.js";',
  "src/legacy.cjs": "function check() {} module.exports = { verify: check };",
  "src/windows.ts": "\uFEFFexport function f() {\r\n  a();\r\n  b();\r\n}\r\n",
  "src/broken.ts": "export function f( {",
  "test/tools.ts": 'export { guards, guards as pins } from "eslint-plugin-livegate/test";',
};
const IMPORTS = 'import { guards } from "eslint-plugin-livegate/test";';
const project = (code: string, imports = IMPORTS) => ({
  ...SOURCES,
  "test/a.test.ts": `${imports}\n${code}`,
});
const faultsOf = (code: string, imports?: string) =>
  findingsOf(findGuardFaults, project(code, imports)).map((fault) => [
    fault.text,
    describeFault(fault),
  ]);
const declaring = (args: string) => `test("t", guards(${args}, () => {}));`;
const replacing = (from: string, to: string) =>
  declaring(
    `"../src/auth#allows", { replace: [[${JSON.stringify(from)}, ${JSON.stringify(to)}]] }`,
  );

describe("guards is recognised", () => {
  test.each([
    ['import { guards as g } from "eslint-plugin-livegate/test";', "g"],
    ['import * as gate from "eslint-plugin-livegate/test";', "gate.guards"],
    ['const { guards: g } = require("eslint-plugin-livegate/test");', "g"],
    ['const g = require("eslint-plugin-livegate/test").guards;', "g"],
    ['const { guards } = await import("eslint-plugin-livegate/test");', "guards"],
    ['import { guards } from "./tools.js";', "guards"],
    ['import { pins } from "./tools.js";', "pins"],
  ])("through %s", (imports, name) => {
    expect(faultsOf(`test("t", ${name}("./nowhere#f", () => {}));`, imports)).toHaveLength(1);
  });

  test.each([
    'import { guards } from "router"; guards(1);',
    "function guards() {} guards(1);",
    `${IMPORTS} function run(guards) { guards(1); }`,
  ])("but not in %s", (code) => {
    expect(faultsOf(code, "")).toEqual([]);
  });
});

describe("a target is found", () => {
  test.each([
    ["", '"../src/index.js#allows"', "src/auth.ts#allows"],
    ["", '"../src/index#permits"', "src/auth.ts#allows"],
    ["", '"../src/auth#hidden"', "src/auth.ts#hidden"],
    ['import { cached } from "../src/index.js";', "cached", "src/auth.ts#hidden"],
    ["", '"../src/auth#Door.check"', "src/auth.ts#Base.check"],
    ["", '"../src/legacy.cjs#verify"', "src/legacy.cjs#check"],
    ['const FILE = "../src/auth.ts";', "`${FILE}#Door.open`", "src/auth.ts#Door.open"],
    ['import { permits } from "../src/index.js";', "permits", "src/auth.ts#allows"],
    ['import { shown } from "../src/auth.js";', "shown", "src/auth.ts#hidden"],
    ['import anything from "../src/auth.js";', "anything", "src/auth.ts#hidden"],
    [
      'import * as auth from "../src/auth.js";',
      "auth.Door.prototype.open",
      "src/auth.ts#Door.open",
    ],
    ['import { door } from "../src/auth.js";', "door.open", "src/auth.ts#Door.open"],
    ['import legacy from "../src/legacy.cjs";', "legacy.verify", "src/legacy.cjs#check"],
  ])("%s %s", (imports, target, name) => {
    const registry = registryOf(project(imports + declaring(target)));
    expect(declarationsIn(registry, "test/a.test.ts")).toMatchObject([
      { targetName: name, faults: [] },
    ]);
  });

  test("by the replaced text, where several match", () => {
    const code = declaring('"../src/auth#pick.<return>", { replace: [["n > 0", "true"]] }');
    const [{ target }] = declarationsIn(registryOf(project(code)), "test/a.test.ts");
    expect(target.tree.textOf(target.node)).toBe("(n: number) => n > 0");
  });
});

test.each([
  [declaring('"../src/gone#allows"'), '"../src/gone#allows"', '"../src/gone" does not resolve'],
  [declaring('"../src/auth"'), '"../src/auth"', "module#path"],
  [declaring('"../src/broken#f"'), '"../src/broken#f"', "src/broken.ts cannot be parsed"],
  [declaring('"../src/auth#alows"'), '"../src/auth#alows"', "Did you mean allows?"],
  [declaring('"../src/index#hidden"'), '"../src/index#hidden"', "It is not exported."],
  [declaring('"../src/auth#open"'), '"../src/auth#open"', "Did you mean Door.open?"],
  [
    declaring('"../src/index#MAX"'),
    '"../src/index#MAX"',
    "MAX in src/auth.ts is not written as a function",
  ],
  [
    declaring('"../src/auth#pick.<return>"'),
    '"../src/auth#pick.<return>"',
    "src/auth.ts:10, src/auth.ts:11",
  ],
  [`let name = "../src/auth#allows"; ${declaring("name")}`, "name", "must be a fixed"],
  [declaring('"../src/auth#listed"'), '"../src/auth#listed"', "not written as a function"],
  [declaring('"../src/auth#all"'), '"../src/auth#all"', "No variant can be generated"],
  [
    `vi.mock("../src/index.js"); ${declaring('"../src/index#permits"')}`,
    '"../src/index#permits"',
    "mocks src/index.ts",
  ],
  [
    declaring('"../src/auth#Door.open", { replace: [["2", "this.#size"]] }'),
    '"this.#size"',
    "#size is not defined",
  ],
  [declaring("() => {}"), "() => {}", "must be a fixed"],
  [replacing("n > 0", "x"), '"n > 0"', "0 times in allows (src/auth.ts:2)"],
  [replacing("return false", "x"), '"return false"', "2 times"],
  [replacing("", "x"), '""', "empty"],
  [replacing("level > 2", "level > 2 "), '"level > 2 "', "the same"],
  [replacing("level > 2", "level >"), '"level >"', "does not parse"],
  [replacing("level > 2", "await level"), '"await level"', "does not parse"],
  [replacing("return isOwner", "break"), '"break"', "does not parse"],
  [replacing("return isOwner", "const isOwner = 1"), '"const isOwner = 1"', "does not parse"],
  [replacing("level > 2", "levels > 2"), '"levels > 2"', "levels is not defined"],
  [replacing("level > 2", "strict"), '"strict"', "strict is not defined"],
  [replacing("const isOwner =", "void"), '"void"', "isOwner is not defined"],
  [replacing("vel > 2", "v > 2"), '"v > 2"', "lev is not defined"],
  [
    declaring('"../src/auth#allows", { mustKill: ["flip-cmp#4"] }'),
    '"flip-cmp#4"',
    "flip-cmp#1 to #3",
  ],
  [
    declaring('"../src/auth#allows", { mustkill: ["return-true"] }'),
    "mustkill",
    "Did you mean mustKill?",
  ],
  [declaring('"../src/auth#allows", { mustKill: [] }'), "[]", "empty mustKill"],
  [declaring('"../src/auth#allows", { replace: ["a", "b"] }'), '"a"', "pairs of strings"],
  [declaring('"../src/auth#allows", { ...shared }'), "...shared", "written out"],
  [declaring('"../src/auth#allows", options()'), "options()", "written out"],
  [
    'test("t", guards("../src/auth#allows", {}));',
    'guards("../src/auth#allows", {})',
    "Write guards(",
  ],
  ['test("t", () => guards("../src/auth#allows", () => {}));', "guards", "not a test's body"],
  ['describe("t", guards("../src/auth#allows", () => {}));', "guards", "not a test's body"],
  ['beforeEach(guards("../src/auth#allows", () => {}));', "guards", "not a test's body"],
  ['const unused = guards("../src/auth#allows", () => {});', "guards", "not a test's body"],
  ['xit("t", guards("../src/auth#allows", () => {}));', "guards", "skipped"],
  ['it("t", { skip: "later" }, guards("../src/auth#allows", () => {}));', "guards", "skipped"],
  [`describe.skip("s", () => { ${declaring('"../src/auth#allows"')} });`, "guards", "skipped"],
  [
    `import { test } from "@playwright/test"; ${declaring('"../src/auth#allows"')}`,
    "guards",
    "playwright",
  ],
  ...[
    'jest.mock("../src/auth")',
    'vi.mock(import("../src/auth.js"), () => ({}))',
    'vi.mock("../src/auth", async (load) => ({ ...(await load()), allows: vi.fn() }))',
  ].map((mock) => [
    `${mock}; ${declaring('"../src/auth#allows"')}`,
    '"../src/auth#allows"',
    "mocks src/auth.ts",
  ]),
])("%s is a fault", (code, text, words) => {
  expect(faultsOf(code)).toEqual([[text, expect.stringContaining(words)]]);
});

test.each([
  replacing("level > 2", "level > MAX || Number.isNaN(level as Unknown)"),
  replacing("level > 2", "[1].some((n) => n > level) && { key: 1 }.key"),
  replacing("if (level > 2) return false;", ""),
  declaring('"../src/windows#f", { replace: [["a();\\n  b();", "b();"]] }'),
  declaring(
    '"../src/auth#allows", { replace: [["> 2", "> 9"]], mustKill: ["replace#1", "negate-if#2"] }',
  ),
  `const OPTIONS = { mustKill: ["return-true"] } as const; ${declaring('"../src/auth#allows", OPTIONS')}`,
  'test.each([1])("t", guards("../src/auth#allows", guards("../src/auth#pick", () => {})));',
  'const body = guards("../src/auth#allows", () => {}); test("t", body);',
  'test("t", async (t) => { await t.test("u", guards("../src/auth#allows", () => {})); });',
  'function check(name, body) { test(name, body); } check("t", guards("../src/auth#allows", () => {}));',
  'test.skipIf(isWindows)("t", guards("../src/auth#allows", () => {}));',
  ...[
    'vi.mock("../src/legacy.cjs")',
    'vi.mock("../src/auth", { spy: true })',
    'vi.mock("../src/auth", async (load) => ({ ...(await load()), pick: vi.fn() }))',
    'jest.mock("../src/auth", () => ({ ...jest.requireActual("../src/auth"), pick: jest.fn() }))',
    'test("other", () => { vi.doMock("../src/auth"); })',
  ].map((mock) => `${mock}; ${declaring('"../src/auth#allows"')}`),
])("%s is no fault", (code) => {
  expect(faultsOf(code)).toEqual([]);
});
