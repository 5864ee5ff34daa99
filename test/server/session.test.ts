import { spawn } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { editorOn, eventually, PUSHING, startEditor } from "./editor.js";
import { DRIFTED, RETYPED, SHOP, under } from "./shop.js";

describe("roots", () => {
  const TWO = { ...under("a", SHOP), "b/src/worker.ts": SHOP["src/worker.ts"] };

  test("each workspace folder is a project of its own, and they come and go", async () => {
    const { editor } = await editorOn(TWO, { folders: ["b"] });
    const change = (added, removed) =>
      editor.notify("workspace/didChangeWorkspaceFolders", { event: { added, removed } });
    const folder = { name: "a", uri: editor.uri("a") };
    await editor.open("b/src/worker.ts");
    await change([folder], []);
    await eventually(() => editor.pushedMarks("a/src/worker.ts")).toEqual([RETYPED]);
    expect(await editor.pull("b/src/worker.ts")).toEqual([]);
    await change([], [folder]);
    await eventually(() => editor.pushedMarks("a/src/worker.ts")).toEqual([]);
  });

  test("a folder inside a repository knows the whole repository", async () => {
    const { editor } = await editorOn(SHOP, { git: true, folders: ["src"] });
    await eventually(() => editor.pushedMarks("compose.yaml")).toEqual([DRIFTED]);
  });

  test("a new configuration makes its folder a root", async () => {
    const { editor, project } = await editorOn(TWO, { capabilities: PUSHING });
    await editor.open("b/src/worker.ts");
    await editor.replace("b/src/worker.ts", "name", "queue");
    project.remove("a/package.json");
    await eventually(() => editor.pushedMarks("b/src/worker.ts")).toEqual([RETYPED]);
    project.write({ "b/livegate.config.json": "{}" });
    await eventually(() => editor.pushedMarks("b/src/worker.ts")).toEqual([]);
  });

  test("--root settles it", async () => {
    const { root } = createProject({ ...SHOP, "src/livegate.config.json": "{}" });
    const command = [BIN, "lsp", "--stdio", `--root=${root}`, `--clientProcessId=${process.pid}`];
    const editor = await startEditor(root, { command, folders: [] });
    await editor.open("src/worker.ts");
    await eventually(() => editor.pushedMarks("compose.yaml")).toEqual([DRIFTED]);
  });

  test("files are named as the editor names them, through a link and with odd characters", async () => {
    const project = createProject(under("real", SHOP));
    fs.symlinkSync(project.path("real"), project.path("a #é%"), "junction");
    const editor = await startEditor(project.path("a #é%"));
    await editor.open("src/worker.ts");
    const [{ relatedInformation }] = await editor.pull("src/worker.ts");
    expect(editor.fileOf(relatedInformation[0].location.uri)).toBe("src/keys.ts");
  });

  test("what is ignored, or is no file, gets nothing", async () => {
    const files = { ...SHOP, ".gitignore": ".env\n", ".env": "SHOP_RETRY_LIMT=1\n" };
    const { editor } = await editorOn(files);
    await editor.open(".env");
    expect(await editor.pull(".env")).toEqual([]);
    const textDocument = {
      uri: "untitled:1",
      languageId: "",
      version: 1,
      text: SHOP["src/worker.ts"],
    };
    await editor.notify("textDocument/didOpen", { textDocument });
    expect((await editor.request("textDocument/diagnostic", { textDocument })).items).toEqual([]);
  });
});

test("it answers during a long first scan, shows its progress, and then has the findings", async () => {
  const body = Array.from(
    { length: 60 },
    (_, n) => `export const a${n} = process.env.HOME;\n`,
  ).join("");
  const filler = Array.from({ length: 1500 }, (_, n) => [`lib/${n}.ts`, body]);
  const { editor } = await editorOn({ ...SHOP, ...Object.fromEntries(filler) });
  const kinds = () => editor.all("$/progress").map(({ value }) => value.kind);
  await editor.open("src/worker.ts");
  expect(await editor.ask("hover", "src/worker.ts", "QUEUE")).toBeNull();
  expect(kinds()).not.toContain("end");
  await eventually(() => [...new Set(kinds())]).toEqual(["begin", "report", "end"]);
  await eventually(() => editor.all("workspace/diagnostic/refresh")).not.toEqual([]);
  expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
});

test("a request or a notification that fails does not end the server", async () => {
  const { editor } = await editorOn(SHOP);
  await editor.open("src/worker.ts");
  await expect(editor.ask("hover", "src/worker.ts")).rejects.toThrow("textDocument/hover failed");
  await expect(editor.request("workspace/executeCommand", { command: "x" })).rejects.toThrow(
    "code lens",
  );
  await editor.notify("textDocument/didChange", {});
  expect(await editor.pulledMarks("src/worker.ts")).toEqual([RETYPED]);
});

describe("it exits", () => {
  test("with 0 after a shutdown", async () => {
    const { editor } = await editorOn(SHOP);
    await editor.request("shutdown");
    await editor.notify("exit");
    expect(await editor.exited).toBe(0);
  });

  test("when its input closes", async () => {
    const { editor } = await editorOn(SHOP);
    editor.server.stdin.end();
    expect(await editor.exited).toBe(1);
  });

  test("when the editor's process is gone", async () => {
    const parent = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
    const { editor } = await editorOn(SHOP, { processId: parent.pid });
    parent.kill();
    expect(await editor.exited).toBe(1);
  });
});
