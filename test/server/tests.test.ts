import { expect, test } from "vitest";
import { CI, manifest, TEST, workflow } from "../checks/ci/support.js";
import { editorOn, eventually } from "./editor.js";

const FILES = {
  "package.json": manifest({ test: "vitest run src" }),
  "src/a.test.ts": TEST,
  "lib/b.test.ts": TEST,
  ...workflow(["npm test"]),
};
const rulesIn = async (editor, file) => (await editor.pull(file)).map(({ code }) => code);

test("a test file's first line names its jobs, or says why it has none", async () => {
  const { editor } = await editorOn(FILES);
  await editor.open("src/a.test.ts", "lib/b.test.ts");
  const hover = async (file, at = "import") =>
    (await editor.ask("hover", file, at))?.contents.value;
  expect(await hover("src/a.test.ts")).toContain(`job check, [${CI}:3](<${editor.uri(CI)}#L3>)`);
  expect(await hover("lib/b.test.ts")).toMatch(/`unrun`.*Vitest is given only src/);
  expect(await hover("src/a.test.ts", '"a"')).toBeUndefined();
});

test("findings follow unsaved edits to a script and a workflow", async () => {
  const { editor } = await editorOn(FILES);
  await editor.open("lib/b.test.ts", "package.json", CI);
  expect(await rulesIn(editor, "lib/b.test.ts")).toEqual(["no-unrun-test"]);
  await editor.replace("package.json", "run src", "run; echo done");
  await eventually(async () => expect(await rulesIn(editor, "lib/b.test.ts")).toEqual([]));
  expect(await rulesIn(editor, "package.json")).toEqual(["no-ignored-failure"]);
  await editor.replace(CI, "npm test", "pnpm --filter gone test");
  expect(await rulesIn(editor, CI)).toEqual(["no-empty-check"]);
});

test("a file can be declared as run by hand", async () => {
  const { editor } = await editorOn({ ...FILES, "livegate.config.json": "{}" });
  await editor.open("lib/b.test.ts", "livegate.config.json");
  await editor.choose("lib/b.test.ts", "import", "Declare lib/b.test.ts as run by hand");
  expect(JSON.parse(editor.text("livegate.config.json")).tests.manual).toHaveProperty([
    "lib/b.test.ts",
  ]);
  expect(await rulesIn(editor, "lib/b.test.ts")).toEqual([]);
});
