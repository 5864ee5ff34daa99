import { expect, test } from "vitest";
import { BIN, livegate, run } from "../support/cli.js";
import { checkGuards, IMPORT_GUARDS, projectWith } from "./support.js";

const HEAD = `import { test } from "node:test"; ${IMPORT_GUARDS}`;

function committed() {
  const project = projectWith(
    [],
    `
    -- package.json --
    { "type": "module", "main": "src/other.js", "scripts": { "test": "node --import ./tools/boot.js --test" } }
    -- README.md --
    # Title
    -- tools/boot.js --
    export {};
    -- src/other.js --
    export {};
    -- src/owner.js --
    export const OWNER = "owner";
    -- src/auth.js --
    import { OWNER } from "./owner.js";
    export const allows = (user) => user === OWNER;
    -- src/size.js --
    export const fits = (size) => size < 10;
    -- test/users.json --
    ["guest"]
    -- test/fail.js --
    export function fail() { throw new Error("open"); }
    -- test/helper.js --
    export const refused = async (answer) => answer && (await import("./fail.js")).fail();
    -- test/auth.test.js --
    ${HEAD} import { allows } from "../src/auth.js"; import { refused } from "./helper.js";
    test("auth", guards(allows, () => refused(allows("guest"))));
    -- test/size.test.js --
    ${HEAD} import { fits } from "../src/size.js";
    test("size", guards(fits, () => { if (fits(11)) throw new Error("open"); }));
    `,
    { git: true },
  );
  project.commit();
  return project;
}
const names = ({ report }) => report.guards.map(({ test }) => test);

test.each([
  ["README.md", []],
  ["src/other.js", []],
  ["src/size.js", ["size"]],
  ["test/size.test.js", ["size"]],
  ["test/helper.js", ["auth"]],
  ["test/fail.js", ["auth"]],
  ["src/owner.js", ["auth"]],
  ["tools/boot.js", ["auth", "size"]],
  ["test/users.json", ["auth", "size"]],
  ["package.json", ["auth", "size"]],
])("after an edit to %s, --changed runs %j", async (file, expected) => {
  const project = committed();
  project.write({ [file]: `${project.read(file)}\n` });
  const checked = await checkGuards(project, "--changed", "HEAD");
  expect([names(checked), checked.status]).toEqual([expected, 0]);
});

test("a helper that is deleted does not take its guard out of the run", async () => {
  const project = committed();
  project.remove("test/helper.js");
  expect((await checkGuards(project, "--changed")).guard("auth").verdict).toBe("error");
});

test("--changed works in a hook, and refuses an unknown REF", async () => {
  const project = committed();
  project.write({ "src/size.js": "export const fits = (size) => size < 9;\n" });
  // As a hook has them, which hold only at the repository's top.
  const inHook = { GIT_DIR: "top/.git", GIT_INDEX_FILE: "top/.git/index" };
  const hooked = await run(project.root, process.execPath, [BIN, "guards", "--changed"], inHook);
  expect([hooked.status, hooked.stdout]).toEqual([0, expect.stringContaining("1 guard: 1 ok")]);
  const unknown = await livegate(project.root, "guards", "--changed=nowhere");
  expect([unknown.status, unknown.stderr]).toEqual([2, expect.stringContaining("nowhere")]);
});
