import { expect, test } from "vitest";
import { editorOn } from "./editor.js";
import { FIXED_PYTHON_WORKER, PYTHON_SHOP } from "./shop.js";

const WORKER = "shop/worker.py";

test.each([
  ["Import the constant", FIXED_PYTHON_WORKER],
  ["Disable", expect.stringContaining("# livegate-disable-next-line no-retyped-env-key")],
])("the action %s cures a finding in Python", async (title, text) => {
  const { editor } = await editorOn(PYTHON_SHOP);
  await editor.open(WORKER);
  expect(await editor.pull(WORKER)).toMatchObject([{ code: "no-retyped-env-key" }]);
  await editor.choose(WORKER, "SHOP_QUEUE", title);
  expect([editor.text(WORKER), await editor.pull(WORKER)]).toEqual([text, []]);
});

test("a key that pydantic makes from a field's name is not renamed by halves", async () => {
  const settings =
    "from pydantic_settings import BaseSettings\nclass S(BaseSettings):\n    shop_queue_name: str\n";
  const { editor } = await editorOn({ ...PYTHON_SHOP, "shop/settings.py": settings });
  await editor.open("compose.yaml");
  await expect(
    editor.ask("rename", "compose.yaml", "SHOP_QUEUE", { newName: "SHOP_TOPIC" }),
  ).rejects.toThrow("shop/settings.py");
});

test("a guard's mark has a lens, and leads to its target", async () => {
  const marked = 'import pytest\n@pytest.mark.guards("shop.keys:queue")\ndef test_a(): ...\n';
  const { editor } = await editorOn({ ...PYTHON_SHOP, "test_a.py": marked });
  await editor.open("test_a.py");
  expect(await editor.ask("codeLens", "test_a.py")).toMatchObject([
    { command: { title: "Check this guard" } },
  ]);
  expect(await editor.ask("definition", "test_a.py", "keys:queue")).toMatchObject([
    { uri: editor.uri("shop/keys.py") },
  ]);
});
