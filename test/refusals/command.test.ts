import { expect, test } from "vitest";
import { checkGuards } from "../guards/support.js";
import { livegate } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { NODE, refusals, scriptFor, scriptProject } from "./support.js";

const SHOP = `
  -- src/cart.js --
  function add(item) {
    if (!item) throw new Error("no item");
  }
  function pay(sum) {
    if (sum < 0) throw new Error("negative");
  }
  -- src/user.js --
  function login(name) {
    if (!name) throw new Error("no name");
  }
  -- test/cart.test.js --
  test("needs an item", () => { assert.throws(() => app.add()); });
  -- test/user.test.js --
  test("<b>needs</b> a [name](x)", () => { try { app.login(); } catch {} });
`;
const shop = () => scriptProject(NODE, SHOP);
const edit = (project, file, from, to) =>
  project.write({ [file]: project.read(file).replace(from, to) });

test("an untested refusal fails only with --require-tested", async () => {
  const project = shop();
  expect((await refusals(project, "src/cart.js")).status).toBe(0);
  expect((await refusals(project, "src/cart.js", "--require-tested")).status).toBe(1);
});

test("each format names the undefended one, and a test's name stays text", async () => {
  const project = shop();
  const as = async (format, ...more) =>
    (await livegate(project.root, "refusals", "--format", format, ...more)).stdout;
  expect(await as("text")).toMatch(
    /^untested {2}src\/cart.js:5 {2}pay\n\nundefended {2}src\/user.js:2 {2}login\n[^]*3 refusals: 1 defended, 1 undefended, 1 untested, 0 errors/,
  );
  expect(await as("github", "--summary", "out.md")).toMatch(
    /^::error file=src\/user.js,line=2,.*undefended.*\n$/,
  );
  expect(project.read("out.md").trim()).toBe((await as("markdown")).trim());
  expect(project.read("out.md")).toContain("\\<b\\>needs\\</b\\> a \\[name\\](x)");
  expect(JSON.parse(await as("sarif")).runs[0].results).toMatchObject([{ ruleId: "refusals" }]);
});

test("a second run redoes only what a change can affect", async () => {
  const project = shop();
  const reused = async (...args) => (await refusals(project, ...args)).report.summary.reused;
  expect([await reused(), await reused(), await reused("--no-cache")]).toEqual([0, 3, 0]);
  edit(
    project,
    "test/user.test.js",
    "try { app.login(); } catch {}",
    "assert.throws(() => app.login());",
  );
  const { report, verdicts } = await refusals(project);
  expect([report.summary.reused, verdicts.login]).toEqual([2, "defended"]);
  project.write({
    "test/cart2.test.js": scriptFor(
      NODE,
      "cart2.test.js",
      'test("pays", () => { assert.throws(() => app.pay(-1)); });',
    ),
  });
  expect(await refusals(project)).toMatchObject({
    verdicts: { pay: "defended" },
    report: { summary: { reused: 2 } },
  });
  project.write({ "test/data.json": "{}" });
  expect(await reused()).toBe(0);
});

test("--base keeps the functions that were changed, and not those that were formatted", async () => {
  const project = shop();
  project.commit();
  edit(project, "src/cart.js", '"no item");', "'no item',\n  )");
  edit(project, "src/cart.js", "pay(sum)", "pay(sum = 0)");
  expect((await refusals(project, "--base", "HEAD")).verdicts).toEqual({ pay: "untested" });
  const unknown = await livegate(project.root, "refusals", "--base", "nowhere");
  expect([unknown.status, unknown.stderr]).toEqual([2, expect.stringContaining("nowhere")]);
});

test("shards share the refusals out, each once", async () => {
  const project = shop();
  const names = [];
  for (const shard of ["1/3", "2/3", "3/3"])
    names.push(Object.keys((await refusals(project, "--shard", shard)).verdicts));
  expect(names.flat()).toEqual(["add", "pay", "login"]);
  expect(names.filter((each) => each.length > 0)).toHaveLength(2);
  expect((await livegate(project.root, "refusals", "--shard", "4/3")).status).toBe(2);
});

test("a comment disables one only with a reason", async () => {
  const project = shop();
  edit(
    project,
    "src/user.js",
    "  if",
    "  // livegate-disable-next-line refusals -- the form asks first\n  if",
  );
  edit(project, "src/cart.js", '"negative");', '"negative"); /* livegate-disable-line refusals */');
  const { report, verdicts } = await refusals(project);
  expect(report.disabled).toEqual([
    { file: "src/user.js", line: 3, reason: "the form asks first" },
  ]);
  expect(verdicts).toEqual({ add: "defended", pay: "error" });
});

test("what --pin prints is a guard that holds", async () => {
  const project = shop();
  edit(project, "src/cart.js", '"no item");', '"no item");\n  if (!item) return;');
  const { pin } = (await refusals(project, "--pin")).of("add");
  const body = "() => { assert.throws(() => app.add()); }";
  edit(project, "test/cart.test.js", body, pin.replace(/body\)$/, `${body})`));
  expect((await checkGuards(project)).guard("needs an item").verdict).toBe("ok");
});

test("what cannot be checked is no pass", async () => {
  const unparsed = await refusals(createProject({ "src/a.js": "if (a throw" }));
  expect([unparsed.status, unparsed.report.unchecked[0].file]).toEqual([2, "src/a.js"]);
  const project = createProject({
    "src/a.js": "export function a(b) { if (b) throw new Error(); }",
    "test/a.test.js": 'import { it } from "mocha"; import "../src/a.js"; it("a", () => {});',
  });
  expect((await refusals(project)).of("a")).toMatchObject({
    verdict: "error",
    reason: expect.stringContaining("mocha"),
  });
});

test("--tests narrows the tests that are run", async () => {
  expect((await refusals(shop(), "--tests", "test/cart.test.js")).verdicts.login).toBe("untested");
});
