import { describe, expect, test } from "vitest";
import { checkGuards, RUNNERS } from "../guards/support.js";
import { livegate } from "../support/cli.js";
import { splitFiles } from "../support/project.js";
import { NODE, scriptFor, scriptProject } from "./support.js";

const BEFORE = `
  -- src/lease.js --
  function release(owner, actor, holder) { return owner === (holder ?? actor); }
  -- src/limit.txt --
  5
  -- test/lease.test.js --
  test("the owner releases", () => { assert.ok(app.release("ann", "ann")); });
  const rows = [["bob"]];
  for (const row of rows) test("not " + row.join(), () => { assert.ok(!app.release("ann", ...row)); });
`;
const FIX = `
  -- src/lease.js --
  function release(owner, actor) { return owner === actor; }
`;

function changed(runner, fixture) {
  const project = scriptProject(runner, BEFORE);
  project.commit();
  const files = Object.entries(splitFiles(fixture));
  project.write(
    Object.fromEntries(files.map(([file, text]) => [file, scriptFor(runner, file, text)])),
  );
  return project;
}

async function revert(project) {
  const ran = await checkGuards(project, "--revert", "HEAD");
  return { ...ran, verdicts: ran.report.guards.map(({ test, verdict }) => [test, verdict]) };
}

describe.each(RUNNERS)("guards --revert under $name", (runner) => {
  test("runs the new and edited tests against the old code, and leaves the files alone", async () => {
    const project = changed(
      runner,
      `${FIX}
  function renew() { return true; }
  -- src/limit.txt --
  9
  -- src/fresh.js --
  function fresh() { return 1; }
  -- test/lease.test.js --
  test('the owner releases', () => {
    assert.ok(app.release('ann', 'ann'))
  });
  const rows = [["bob"], ["bob", "ann"]];
  for (const row of rows) test("not " + row.join(), () => { assert.ok(!app.release("ann", ...row)); });
  test("a control", () => { assert.ok(app.release("bob", "bob")); });
  test("data", () => { assert.equal(Number(fs.readFileSync("src/limit.txt", "utf8")), 9); });
  test("a new function", () => { assert.doesNotThrow(() => app.renew()); });
  -- test/fresh.test.js --
  test("a new module", () => { assert.equal(app.fresh(), 1); });
`,
    );
    const before = project.git("diff");
    const { verdicts, status, guard } = await revert(project);
    expect(verdicts).toEqual([
      ["a new module", "non-discriminating"],
      ['"not " + row.join()', "ok"],
      ["a control", "non-discriminating"],
      ["data", "ok"],
      ["a new function", "non-discriminating"],
    ]);
    expect(guard("a new module").reason).toMatch(/imports .*fresh.*did not exist yet/);
    expect(guard("a new function").reason).toMatch(/uses renew, which did not exist yet/);
    expect([status, project.git("diff")]).toEqual([0, before]);
  });
});

test("it fails if no test needs the fix, and a test that is red with it is an error", async () => {
  const withTest = (body) =>
    changed(NODE, `${FIX}  -- test/lease2.test.js --\n  test("new", () => { ${body} });`);
  expect(await revert(withTest(""))).toMatchObject({ status: 1 });
  expect(await revert(withTest("assert.fail()"))).toMatchObject({
    status: 2,
    verdicts: [["new", "error"]],
  });
});

test.each([
  ["no new or edited test", FIX],
  ["no product edit", '-- README.md --\nText\n-- test/lease2.test.js --\ntest("new", () => {});'],
])("a change with %s says so and passes", async (words, fixture) => {
  const { status, stdout } = await livegate(
    changed(NODE, fixture).root,
    "guards",
    "--revert",
    "HEAD",
  );
  expect([status, stdout]).toEqual([0, expect.stringContaining(words)]);
});
