// An editor for tests: it starts the built server and speaks the protocol to it over stdio.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { BIN } from "../support/cli.js";
import { createProject, type Files } from "../support/project.js";

const EDITS = { documentChanges: true, resourceOperations: ["create"] };
export const PUSHING = {
  textDocument: { hover: { contentFormat: ["markdown"] }, rename: { prepareSupport: true } },
  workspace: { workspaceEdit: EDITS, workspaceFolders: true },
  window: { workDoneProgress: true },
};
export const PULLING = {
  ...PUSHING,
  textDocument: { ...PUSHING.textDocument, diagnostic: {} },
  workspace: { ...PUSHING.workspace, diagnostics: { refreshSupport: true } },
};

interface Options {
  capabilities?: object;
  initializationOptions?: object;
  /** Relative to the root. */
  folders?: string[];
  command?: string[];
  processId?: number;
}

/** Polls until an expectation holds; only a hang meets the limit. */
export function eventually<T>(read: () => T) {
  return expect.poll(read, { timeout: 90_000, interval: 20 });
}

export async function editorOn(
  files: Files | string,
  options: Options & Parameters<typeof createProject>[1] = {},
) {
  const project = createProject(files, options);
  return { project, editor: await startEditor(project.root, options) };
}

export async function startEditor(root: string, options: Options = {}) {
  const editor = new Editor(root, options.command ?? [BIN, "lsp", "--stdio"]);
  onTestFinished(async () => {
    editor.server.kill();
    await editor.exited;
  });
  const { capabilities } = await editor.request("initialize", {
    processId: options.processId ?? process.pid,
    capabilities: options.capabilities ?? PULLING,
    initializationOptions: options.initializationOptions,
    workspaceFolders: (options.folders ?? ["."]).map((name) => ({ name, uri: editor.uri(name) })),
  });
  await editor.notify("initialized", {});
  return Object.assign(editor, { capabilities });
}

class Editor {
  readonly server;
  readonly exited;
  readonly received = [];
  readonly #connection;
  readonly #documents = new Map();

  constructor(
    readonly root: string,
    command: string[],
  ) {
    this.server = spawn(process.execPath, command, { stdio: ["pipe", "pipe", "inherit"] });
    this.exited = once(this.server, "exit").then(([status]) => status);
    this.#connection = createMessageConnection(this.server.stdout, this.server.stdin);
    const record = (method, params) => {
      this.received.push({ method, params });
      return null;
    };
    this.#connection.onNotification(record);
    this.#connection.onRequest(record);
    this.#connection.onUnhandledProgress((params) => record("$/progress", params));
    this.#connection.listen();
  }

  uri(file: string) {
    return pathToFileURL(path.join(this.root, file)).href;
  }

  fileOf(uri: string) {
    return path.relative(this.root, fileURLToPath(uri)).replaceAll(path.sep, "/");
  }

  request(method: string, ...params) {
    return this.#connection.sendRequest(method, ...params);
  }

  notify(method: string, ...params) {
    return this.#connection.sendNotification(method, ...params);
  }

  all(method: string) {
    return this.received.filter((it) => it.method === method).map(({ params }) => params);
  }

  messages() {
    return this.all("window/showMessage").map(({ message }) => message);
  }

  text(file: string) {
    return this.#document(file).getText();
  }

  async open(...files: string[]) {
    for (const file of files) await this.openWith(file, this.text(file));
  }

  openWith(file: string, text: string) {
    const textDocument = { uri: this.uri(file), languageId: "", version: 1, text };
    this.#documents.set(file, TextDocument.create(textDocument.uri, "", 1, text));
    return this.notify("textDocument/didOpen", { textDocument });
  }

  close(file: string) {
    this.#documents.delete(file);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(file) } });
  }

  /** Types `text` over the first `old`. */
  replace(file: string, old: string, text: string) {
    const range = { start: this.at(file, `|${old}`), end: this.at(file, `${old}|`) };
    return this.#change(file, { range, text });
  }

  save(file: string) {
    fs.writeFileSync(path.join(this.root, file), this.text(file));
    return this.notify("textDocument/didSave", { textDocument: { uri: this.uri(file) } });
  }

  /** The position of the `|` in a piece of the file's text; with none, of its start. */
  at(file: string, marked: string) {
    const index = this.text(file).indexOf(marked.replace("|", ""));
    if (index < 0) throw new Error(`${file} does not hold ${marked}`);
    return this.#document(file).positionAt(index + Math.max(0, marked.indexOf("|")));
  }

  ask(feature: string, file: string, marked?: string, more = {}) {
    const position = marked === undefined ? undefined : this.at(file, marked);
    const params = { textDocument: { uri: this.uri(file) }, position, ...more };
    return this.request(`textDocument/${feature}`, params);
  }

  async pull(file: string) {
    return (await this.ask("diagnostic", file)).items;
  }

  pushed(file: string) {
    const all = this.all("textDocument/publishDiagnostics");
    return all.findLast(({ uri }) => this.fileOf(uri) === file)?.diagnostics;
  }

  /** Each diagnostic as its rule and the text under it. */
  marks(file: string, diagnostics) {
    return diagnostics?.map(({ code, range }) => `${code} ${this.#document(file).getText(range)}`);
  }

  async pulledMarks(file: string) {
    return this.marks(file, await this.pull(file));
  }

  pushedMarks(file: string) {
    return this.marks(file, this.pushed(file));
  }

  /** A location as `file:line text`. */
  describe({ uri, range }) {
    const file = this.fileOf(uri);
    return `${file}:${range.start.line + 1} ${this.#document(file).getText(range)}`.trim();
  }

  actions(file: string, marked: string, only?: string[]) {
    const range = { start: this.at(file, marked), end: this.at(file, marked) };
    return this.ask("codeAction", file, undefined, { range, context: { diagnostics: [], only } });
  }

  async choose(file: string, marked: string, title: string) {
    const actions = await this.actions(file, marked);
    expect(actions.map((action) => action.title)).toContainEqual(expect.stringContaining(title));
    await this.apply(actions.find((action) => action.title.includes(title)).edit);
  }

  /** As an editor does: it opens each file and leaves it unsaved. */
  async apply({ documentChanges }) {
    for (const change of documentChanges) {
      const file = this.fileOf(change.uri ?? change.textDocument.uri);
      if (change.kind === "create") {
        fs.writeFileSync(path.join(this.root, file), "", { flag: "wx" });
        continue;
      }
      expect(change.textDocument.version).toBe(this.#documents.get(file)?.version ?? null);
      if (!this.#documents.has(file)) await this.open(file);
      await this.#change(file, {
        text: TextDocument.applyEdits(this.#document(file), change.edits),
      });
    }
  }

  #change(file: string, change) {
    const document = this.#documents.get(file);
    TextDocument.update(document, [change], document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    return this.notify("textDocument/didChange", { textDocument, contentChanges: [change] });
  }

  #document(file: string) {
    const onDisk = () => fs.readFileSync(path.join(this.root, file), "utf8").replace(/^\uFEFF/, "");
    return this.#documents.get(file) ?? TextDocument.create(this.uri(file), "", 0, onDisk());
  }
}
