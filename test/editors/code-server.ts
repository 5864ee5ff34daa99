// VS Code, as code-server under Chromium, with the .vsix installed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { expect, onTestFailed, onTestFinished, vi } from "vitest";
import { run } from "../support/cli.js";
import { CHECKOUT, writeFiles } from "../support/project.js";
import { program } from "./programs.js";

/** For one step. Only a hang should meet it. */
const PATIENCE_MS = 180_000;
const ATTEMPT_MS = 15_000;
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "workbench.activityBar.location": "hidden",
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
  "security.workspace.trust.startupPrompt": "never",
  "window.title": "${activeEditorShort}",
  "json.schemaDownload.enable": false,
};
/** The others are slow to start, draw squiggles of their own, or call their makers. */
const BUILT_IN = [
  "theme-defaults",
  "theme-seti",
  "typescript-basics",
  "yaml",
  "json",
  "json-language-features",
];
/** Where they are, from the command's folder, in conda's package, the makers' archive and npm's. */
const LAYOUTS = ["../share/code-server", "..", "../.."];

function launcher(home: string, data: string) {
  const command = program("code-server");
  const args = [
    ...["--config", path.join(home, "config.yaml")],
    ...["--user-data-dir", data, "--extensions-dir", path.join(home, "extensions")],
    ...["--builtin-extensions-dir", path.join(home, "built-in")],
  ];
  // Extensions start only under code-server's own Node.
  const PATH = path.dirname(command) + path.delimiter + process.env.PATH;
  return { command, args, env: { PATH, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home } };
}

function copyBuiltInExtensions(into: string) {
  const bin = path.dirname(fs.realpathSync(program("code-server")));
  const all = LAYOUTS.map((layout) => path.join(bin, layout, "lib/vscode/extensions")).find(
    fs.existsSync,
  );
  expect(all, "code-server's own extensions").toBeDefined();
  for (const name of BUILT_IN)
    fs.cpSync(path.join(all, name), path.join(into, name), { recursive: true });
}

/** Builds the .vsix and installs it under `home`. Returns the extension's folder. */
export async function installExtension(home: string) {
  copyBuiltInExtensions(path.join(home, "built-in"));
  const vsix = path.join(home, "livegate.vsix");
  const built = await run(CHECKOUT, process.execPath, ["extension/build.js", vsix]);
  expect(built.status, built.stderr).toBe(0);
  const { command, args, env } = launcher(home, path.join(home, "data"));
  const installed = await run(home, command, [...args, "--install-extension", vsix], env);
  expect(installed.status, installed.stderr).toBe(0);
  const extensions = path.join(home, "extensions");
  return path.join(
    extensions,
    fs.readdirSync(extensions).find((name) => name.startsWith("livegate")),
  );
}

export async function openInCode(home: string, folder: string, { trusted = true } = {}) {
  const data = fs.mkdtempSync(path.join(home, "data-"));
  writeFiles(data, { "User/settings.json": JSON.stringify(SETTINGS) });
  const { command, args, env } = launcher(home, data);
  const flags = [
    ...["--auth", "none", "--bind-addr", "127.0.0.1:0"],
    ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
  const server = spawn(command, [...args, ...flags], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    process.kill(-server.pid, "SIGKILL");
    await exited;
  });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  onTestFailed(() => console.error(log));
  const address = () => /listening on (http:\S+)/.exec(log)?.[1];
  await eventually(address).toBeDefined();

  const browser = await chromium.launch({
    executablePath: program("chromium", "chromium-browser", "google-chrome"),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const page = await browser.newPage({ viewport: { width: 1100, height: 500 } });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await screenshot("failure");
    await browser.close();
  });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`${address()}?folder=${encodeURIComponent(folder)}`);

  async function screenshot(name: string) {
    const into = process.env.LIVEGATE_SCREENSHOTS;
    if (into) await page.screenshot({ path: path.join(into, `${name}.png`) });
  }

  /** Types into the quick input, and picks the row that has this text. */
  async function pick(typed: string, row: string) {
    const input = page.locator(".quick-input-box input");
    const wanted = page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first();
    // It closes whenever a part of the window that is still loading takes the focus.
    await until(async (timeout) => {
      await page.keyboard.press("F1");
      await input.fill(typed, { timeout });
      await wanted.click({ timeout });
    });
  }

  return {
    page,
    screenshot,
    /** Presses keys until they bring something up: a feature may still be starting. */
    async summon(keys: string[], selector: string, hasText: string) {
      await until(async (timeout) => {
        for (const key of ["Escape", ...keys]) await page.keyboard.press(key);
        await page.locator(selector, { hasText }).first().waitFor({ timeout });
      });
    },
    status: page.locator(".statusbar-item[id='livegate.livegate.status']"),
    command: (title: string) => pick(`>${title}`, title),
    async open(file: string, line = 1, column = 1) {
      await pick(`${file}:${line}:${column}`, path.basename(file));
      await page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
    },
  };
}

export function eventually<T>(read: () => T) {
  return expect.poll(read, { timeout: PATIENCE_MS, interval: 250 });
}

function until(attempt: (timeout: number) => Promise<void>) {
  return vi.waitFor(() => attempt(ATTEMPT_MS), { timeout: PATIENCE_MS });
}
