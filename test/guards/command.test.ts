import { describe, expect, test } from "vitest";
import { livegate } from "../support/cli.js";
import { checkGuards, IMPORT_GUARDS, projectWith, REQUIRE_GUARDS } from "./support.js";

const HEAD = `import assert from "node:assert"; import { describe, test } from "node:test"; ${IMPORT_GUARDS}`;
const FIXTURE = `
  -- src/auth.js --
  export function allows(user) {
    return user === "owner";
  }
  -- src/size.js --
  export const fits = (size) => size < 10;
  -- test/auth.test.js --
  ${HEAD} import { allows } from "../src/auth.js";
  describe("auth", () => {
    test("answers", guards(allows, { replace: [['user === "owner"', "true"]] }, () => { allows("guest"); }));
    test("denies a guest", () => assert.ok(!allows("guest")));
    for (const user of ["bot"]) test(\`lets no \${user} in\`, () => assert.ok(!allows(user)));
    test("twin", () => { allows("guest"); });
  });
  describe("again", () => test("twin", () => assert.ok(!allows("guest"))));
  -- test/size.test.js --
  ${HEAD} import { fits } from "../src/size.js";
  test("rejects a big one", guards(fits, { mustKill: ["flip-cmp#1"] }, () => assert.ok(!fits(11))));
  `;
const project = () => projectWith([], FIXTURE);
const names = ({ report }) => report.guards.map(({ test }) => test);

test("the text shows each verdict, a survivor's edit, progress and the undeclared count", async () => {
  const { status, stdout, stderr } = await livegate(project().root, "guards", "--concurrency", "2");
  expect(stdout).toBe(`non-discriminating  test/auth.test.js:3  auth > answers
  guards src/auth.js#allows, called once
  The test still passes with replace#1: \`return true;\` at src/auth.js:2.
  replace#1 survived  src/auth.js:2
    - return user === "owner";
    + return true;

ok  test/size.test.js:2  rejects a big one
  guards src/size.js#fits, called once
  The test fails on flip-cmp#1.

2 guards: 1 ok, 1 non-discriminating, 0 errors. 1 undeclared refusal test (--undeclared lists them).
`);
  expect(stderr).toMatch(/^Checking 2 guards\.\n\[1\/2\] .*\n\[2\/2\] .*\n$/);
  expect(status).toBe(1);
});

test("--undeclared lists the refusal tests with no guard", async () => {
  const { report } = await checkGuards(project(), "test/auth.test.js", "--undeclared");
  expect(report.undeclared).toEqual([
    { file: "test/auth.test.js", line: 4, test: "auth > denies a guest" },
  ]);
  expect(report.summary).toEqual({ ok: 0, nonDiscriminating: 1, error: 0, undeclared: 1 });
});

test.each([[["test/size.test.js"]], [["src/size.js"]], [["--test", "rejects a big one"]]])(
  "%j narrows the guards",
  async (args) => {
    const checked = await checkGuards(project(), ...args);
    expect([names(checked), checked.status]).toEqual([["rejects a big one"], 0]);
  },
);

test("no guard at all is not a pass, unless it is allowed", async () => {
  const empty = projectWith([], "-- src/a.js --\nexport {};\n");
  const refused = await livegate(empty.root, "guards");
  expect([refused.status, refused.stdout]).toEqual([2, expect.stringContaining("--allow-none")]);
  expect((await checkGuards(empty, "--allow-none")).status).toBe(0);
});

test("a path with no guard is not a pass, unless it holds no code", async () => {
  const documented = project();
  documented.write({ "README.md": "# Title\n", "src/other.js": "export {};\n" });
  expect((await checkGuards(documented, "src/other.js")).status).toBe(2);
  expect((await checkGuards(documented, "README.md")).status).toBe(0);
});

test("a test file that cannot be read is not passed", async () => {
  const oversized = project();
  oversized.write({ "test/huge.test.js": `${HEAD}\n${"// filler\n".repeat(1_100_000)}` });
  const { status, report } = await checkGuards(oversized, "test/huge.test.js", "--allow-none");
  expect([status, report.unchecked]).toMatchObject([2, [{ file: "test/huge.test.js" }]]);
});

test("a bad declaration, an unknown runner and a file that does not parse are not passed", async () => {
  const faulty = projectWith(
    [],
    `
    -- src/auth.js --
    export const allows = (user) => user === "owner";
    -- test/faults.test.js --
    ${IMPORT_GUARDS}
    test("name", guards("../src/auth.js#allow", () => {}));
    test("syntax", guards("../src/auth.js#allows", { replace: [['"owner"', ""]] }, () => {}));
    test("identifier", guards("../src/auth.js#allows", { replace: [['"owner"', "owner"]] }, () => {}));
    test("runner", guards("../src/auth.js#allows", () => {}));
    -- test/broken.test.js --
    ${IMPORT_GUARDS}
    test("a", guards(
    `,
  );
  const { status, report } = await checkGuards(faulty);
  expect(report.guards.map(({ verdict, reason }) => [verdict, reason])).toEqual([
    ["error", expect.stringContaining("Did you mean allows?")],
    ["error", expect.stringContaining("does not parse")],
    ["error", expect.stringContaining("owner is not defined")],
    ["error", expect.stringContaining("--runner")],
  ]);
  expect([status, report.unchecked]).toMatchObject([2, [{ file: "test/broken.test.js" }]]);
});

test("each package has its own runner", async () => {
  const source = 'export const allows = (user) => user === "owner";';
  const body = 'guards(allows, () => { if (allows("guest")) throw new Error("open"); })';
  const monorepo = projectWith(
    ["vitest"],
    `
    -- a/package.json --
    { "type": "module", "scripts": { "test": "vitest run --globals" } }
    -- a/auth.js --
    ${source}
    -- a/auth.test.js --
    ${IMPORT_GUARDS} import { allows } from "./auth.js";
    test("a", ${body});
    -- b/package.json --
    { "type": "module", "scripts": { "test": "node --test" } }
    -- b/harness.js --
    export { test } from "node:test";
    -- b/auth.test.js --
    ${IMPORT_GUARDS} import { test } from "./harness.js";
    ${source}
    test("b", ${body.replace("allows,", '"./auth.test.js#allows",')});
    `,
  );
  const { report } = await checkGuards(monorepo);
  expect(report.guards).toMatchObject([{ verdict: "ok" }, { verdict: "ok" }]);
});

test("a file that the package's first runner leaves out goes to its other one", async () => {
  const moving = projectWith(
    ["vitest", "jest"],
    `
    -- package.json --
    { "scripts": { "test": "vitest run --dir new", "test:old": "jest old" } }
    -- old/auth.js --
    exports.allows = (user) => user === "owner";
    -- old/auth.test.js --
    ${REQUIRE_GUARDS} const { allows } = require("./auth");
    test("a", guards(allows, () => { expect(jest.fn(allows)("guest")).toBe(false); }));
    `,
  );
  expect((await checkGuards(moving)).guard("a").verdict).toBe("ok");
  expect((await checkGuards(moving, "--runner", "vitest")).guard("a").verdict).toBe("error");
});

test.each([
  ["node:test", []],
  ["vitest", ["vitest"]],
])("under %s, a guard in a shared suite is an error that says so", async (runner, packages) => {
  const sharing = projectWith(
    packages,
    `
    -- src/size.js --
    export const fits = (size) => size < 10;
    -- test/suite.js --
    import { test } from "${runner}"; ${IMPORT_GUARDS} import { fits } from "../src/size.js";
    export function limits(size) { test("rejects", guards(fits, () => { if (fits(size)) throw new Error("fits"); })); }
    -- test/size.test.js --
    import { limits } from "./suite.js";
    limits(11);
    `,
  );
  const { status, guard } = await checkGuards(sharing);
  expect(guard("rejects").reason).toContain("shared suite, which test/size.test.js imports");
  expect(status).toBe(2);
});

test("the formats for CI name the guard's line", async () => {
  const { root } = project();
  const github = await livegate(root, "guards", "test/auth.test.js", "--format", "github");
  expect(github.stdout).toMatch(/^::error file=test\/auth.test.js,line=3,.*non-discriminating/);
  const sarif = await livegate(root, "guards", "test/auth.test.js", "--format", "sarif");
  expect(sarif.json().runs[0].results).toMatchObject([{ ruleId: "guards", level: "error" }]);
});

test("--list-variants shows each id with its edit", async () => {
  const args = ["guards", "--list-variants", "./src/size.js#fits"];
  const { root } = project();
  const { target, variants } = (await livegate(root, ...args, "--format", "json")).json();
  expect(target).toBe("src/size.js#fits");
  expect(variants.map(({ id }) => id)).toEqual([
    ...["return-true", "return-false", "return-undefined", "flip-cmp#1"],
  ]);
  expect((await livegate(root, ...args)).stdout).toContain(
    "+ export const fits = (size) => size >= 10;",
  );
});

describe("an undeclared test", () => {
  const where = ["--file", "test/auth.test.js", "--target", "src/auth.js#allows"];
  const defect = ['--replace=user === "owner"', "--with=true"];

  test.each([
    ["auth > denies a guest", 0, "ok", "replace#1"],
    ["lets no bot in", 0, "ok", "replace#1"],
    ["auth > twin", 1, "non-discriminating", "return true"],
    ["twin", 2, "error", '"auth > twin", "again > twin"'],
    [
      "auth > denies a gest",
      2,
      "error",
      'no test matched (the nearest is "auth > denies a guest")',
    ],
  ])("%s exits with %i", async (name, status, verdict, words) => {
    const checked = await checkGuards(project(), ...where, "--test", name, ...defect);
    expect(checked.report.guards).toMatchObject([
      { verdict, reason: expect.stringContaining(words) },
    ]);
    expect(checked.status).toBe(status);
  });

  test("gets generated variants if no defect is named", async () => {
    const { guard } = await checkGuards(project(), ...where, "--test", "denies a guest");
    expect(guard("denies a guest")).toMatchObject({ line: 4, variants: [{ id: "return-true" }] });
  });

  test.each([
    [where, "--test"],
    [[...where, "--test", "twin", "--replace=a"], "--with"],
    [defect, "--file"],
    [["--file", "test/none.js", "--test", "a", "--target", "src/auth.js#allows"], "test/none.js"],
    [["--runner", "mocha"], "vitest, jest, node"],
    [["--list-variants", "src/auth.js#allow"], "Did you mean allows?"],
  ])("%j is refused", async (args, words) => {
    const { status, stderr } = await livegate(project().root, "guards", ...args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});
