import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { editorOn } from "../server/editor.js";
import {
  BACKENDS,
  DRIFTED,
  FIXED_PYTHON_WORKER,
  FIXED_WORKER,
  PYTHON_SHOP,
  RETYPED,
  SHOP,
  under,
} from "../server/shop.js";
import { BIN } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { eventually, installExtension, openInCode } from "./code-server.js";

// Starting VS Code takes minutes on a busy machine.
vi.setConfig({ testTimeout: 900_000 });

const home = fs.mkdtempSync(path.join(os.tmpdir(), "livegate-code-"));
let extension: string;

beforeAll(async () => {
  extension = await installExtension(home);
});
afterAll(() => fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

test("the .vsix holds no native code, and its server finds what the package's does", async () => {
  const files = fs.readdirSync(extension, { recursive: true });
  expect(files.filter((file) => file.endsWith(".node"))).toEqual([]);
  const command = [path.join(extension, "server/dist/packages/cli/bin.js"), "lsp", "--stdio"];
  const { editor } = await editorOn(SHOP, { command });
  expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
  expect(await editor.pulledMarks("compose.yaml")).toEqual([DRIFTED]);
  const [{ codeDescription }] = await editor.pull("src/worker.ts");
  expect(files).toContain(path.relative(extension, fileURLToPath(codeDescription.href)));
});

test("with nothing installed, VS Code shows findings and imports the constant", async () => {
  const project = createProject(under("shop", SHOP));
  const code = await openInCode(home, project.path("shop"));
  const { page } = code;
  await code.status.waitFor();
  await code.command("View: Focus Problems");
  await code.open("src/worker.ts", 1, 40);
  await page.locator(".squiggly-warning").waitFor();
  await page.locator(".markers-panel", { hasText: "SHOP_RETRY_LIMT" }).waitFor();
  await code.summon(["Control+."], ".action-widget .focused", "Import the constant");
  await code.screenshot("quick-fix");
  await page.keyboard.press("Enter");
  await page.locator(".squiggly-warning").waitFor({ state: "detached" });
  await page.keyboard.press("Control+s");
  await eventually(() => project.read("shop/src/worker.ts")).toMatch(FIXED_WORKER);

  // A configuration that appears on disk is taken up.
  project.write(under("shop", BACKENDS));
  await code.open("livegate.config.jsonc", 8, 14);
  await page.locator(".squiggly-error").first().waitFor();
  await code.summon(["Control+k", "Control+i"], ".monaco-hover", "no-ambiguous-exception");
  await code.screenshot("ambiguous");

  // The schema completes a setting's name.
  await code.open("livegate.config.jsonc", 1, 2);
  await code.summon(["Control+Space"], ".suggest-widget .monaco-list-row", "gates");
});

test("in a Python project, VS Code shows a finding and imports the constant", async () => {
  const project = createProject(PYTHON_SHOP);
  const code = await openInCode(home, project.root);
  await code.open("shop/worker.py", 2, 22);
  await code.page.locator(".squiggly-warning").waitFor();
  await code.summon(["Control+."], ".action-widget .focused", "Import the constant");
  await code.page.keyboard.press("Enter");
  await code.page.locator(".squiggly-warning").waitFor({ state: "detached" });
  await code.page.keyboard.press("Control+s");
  await eventually(() => project.read("shop/worker.py")).toBe(FIXED_PYTHON_WORKER);
});

/** A project whose own livegate notes each start. */
function projectWithLivegate() {
  const own = "node_modules/eslint-plugin-livegate";
  const project = createProject({
    ...SHOP,
    [`${own}/package.json`]: JSON.stringify({ version: "9.9.9", bin: { livegate: "bin.mjs" } }),
    [`${own}/starts`]: "",
    [`${own}/bin.mjs`]: `
      import fs from "node:fs";
      fs.appendFileSync(new URL("starts", import.meta.url), "x");
      await import(${JSON.stringify(pathToFileURL(BIN))});`,
  });
  return { ...project, starts: () => project.read(`${own}/starts`).length };
}

test("the project's own livegate runs only once the workspace is trusted", async () => {
  const project = projectWithLivegate();
  const code = await openInCode(home, project.root, { trusted: false });
  const label = () => code.status.getAttribute("aria-label");
  await eventually(label).toContain("(bundled): Watching");
  await code.open("src/worker.ts");
  await code.page.locator(".squiggly-warning").waitFor();
  expect(project.starts()).toBe(0);

  await code.command("Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust(,|$)/ })
    .first()
    .click();
  await eventually(label).toContain("9.9.9 (from the project): Watching");
  const starts = project.starts();
  await code.command("livegate: Restart Server");
  await eventually(project.starts).toBe(starts + 1);
  await eventually(label).toContain("Watching");
});
