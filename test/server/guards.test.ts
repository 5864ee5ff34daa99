import fs from "node:fs";
import { expect, test } from "vitest";
import { splitFiles } from "../support/project.js";
import { editorOn, eventually } from "./editor.js";

const TEST = "test/lease.test.js";
const LEASE = splitFiles(`
  -- package.json --
  { "type": "module", "scripts": { "test": "node --test" } }
  -- src/lease.js --
  export const lease = {
    release(holder, actor) {
      if (holder !== actor) return false;
      return true;
    },
  };
  export function renew() {}
  -- ${TEST} --
  import assert from "node:assert";
  import fs from "node:fs";
  import { test } from "node:test";
  import { guards } from "eslint-plugin-livegate/test";
  import { lease } from "../src/lease.js";
  fs.writeFileSync("ran.log", "");
  test("refuses a stranger", guards("../src/lease.js#lease.release", { mustKill: ["return-true"] }, () => {
    assert.equal(lease.release("a", "b"), false);
  }));
  test("sees nothing", guards("../src/lease.js#lease.release", { mustKill: ["return-true"] }, () => {
    lease.release("a", "b");
  }));
`);
const link = ["eslint-plugin-livegate"];

test("a guard leads to its target", async () => {
  const { editor } = await editorOn(LEASE);
  await editor.open(TEST);
  const [location] = await editor.ask("definition", TEST, "#lease.re|lease");
  expect(editor.describe(location)).toBe("src/lease.js:2");
  expect(await editor.ask("definition", TEST, "assert.equal")).toBeNull();
});

test("targets and variant ids are completed, in half-typed code too", async () => {
  const { editor } = await editorOn(LEASE);
  const offered = async (marked) => {
    await editor.openWith(TEST, LEASE[TEST] + marked.replace("|", ""));
    const items = await editor.ask("completion", TEST, marked);
    const over = editor.describe({ uri: editor.uri(TEST), range: items[0].textEdit.range });
    await editor.close(TEST);
    return [over.split(" ")[1], ...items.map(({ label }) => label)];
  };
  expect(await offered('it("a", guards("../src/lease.js#r|e"')).toEqual([
    "re",
    "lease.release",
    "renew",
  ]);
  expect(await offered('it("a", guards("../src/l|#renew"')).toEqual(["l", "lease.js"]);
  const ids = [
    "ne",
    "return-true",
    "return-false",
    "return-undefined",
    "negate-if#1",
    "flip-cmp#1",
  ];
  expect(
    await offered(
      'it("a", guards("../src/lease.js#lease.release", { mustKill: ["return-true", "ne|',
    ),
  ).toEqual(ids);
  expect(await offered('it("a", guards(lease.release, { mustKill: ["ne|"] }, () => {}));')).toEqual(
    ids,
  );
});

test("a lens checks its guard when asked, and shows the verdict until the target changes", async () => {
  const { editor, project } = await editorOn(LEASE, { link });
  const commands = async () => (await editor.ask("codeLens", TEST)).map(({ command }) => command);
  const titles = async () => (await commands()).map(({ title }) => title.split(":")[0]);
  const check = async (index) =>
    editor.request("workspace/executeCommand", (await commands())[index]);
  await editor.open(TEST, "src/lease.js");
  expect(await titles()).toEqual(["Check this guard", "Check this guard"]);
  expect(fs.existsSync(project.path("ran.log"))).toBe(false);

  expect(await check(0)).toMatchObject({ verdict: "ok" });
  expect(await titles()).toEqual(["ok", "Check this guard"]);
  await check(1);
  expect(await titles()).toEqual(["ok", "non-discriminating"]);
  expect(editor.messages().at(-1)).toContain('non-discriminating: "sees nothing"');

  await editor.replace("src/lease.js", "renew", "extend");
  expect(await titles()).toEqual(["Check this guard", "Check this guard"]);
  expect(await check(0)).toBeNull();
  await eventually(() => editor.messages().at(-1)).toContain("Save src/lease.js first");
});

test("an untrusted workspace has no lens, and runs no guard", async () => {
  const { editor, project } = await editorOn(LEASE, {
    link,
    initializationOptions: { trusted: false },
  });
  await editor.open(TEST);
  expect(await editor.ask("codeLens", TEST)).toEqual([]);
  const command = {
    command: "livegate.checkGuard",
    arguments: [editor.uri(TEST), "sees nothing", 10],
  };
  expect(await editor.request("workspace/executeCommand", command)).toBeNull();
  expect(editor.messages()).toEqual([expect.stringContaining("not trusted")]);
  expect(fs.existsSync(project.path("ran.log"))).toBe(false);
});
