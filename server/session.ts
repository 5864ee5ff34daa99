import { TextDocument } from "vscode-languageserver-textdocument";
import type { Client } from "./client.js";
import { GuardLenses } from "./guards/lenses.js";
import { Publisher } from "./publisher.js";
import type { Request } from "./view.js";
import { Workspaces } from "./workspaces.js";

export interface ServerOptions {
  /** The one root for every file, if it is not to be looked for. */
  root: string | undefined;
  cache: boolean;
}

/** Follows what the editor says has changed. */
export class Session {
  readonly workspaces: Workspaces;
  readonly publisher: Publisher;
  readonly lenses: GuardLenses;
  readonly #documents = new Map<string, TextDocument>();

  constructor(
    readonly client: Client,
    { root, cache }: ServerOptions,
  ) {
    this.workspaces = new Workspaces(root, {
      client,
      // The cache is kept in the project, where a link could send it anywhere.
      cache: cache && client.isTrusted,
      onScanned: () => {
        this.publisher.update();
        this.lenses.noteChange();
      },
    });
    this.publisher = new Publisher(client, this.workspaces);
    this.lenses = new GuardLenses(client);
    this.#followDocuments();
    client.connection.onDidChangeConfiguration(({ settings }) => {
      client.configure(settings);
      this.publisher.update();
    });
    client.connection.onDidChangeWatchedFiles(({ changes }) => {
      this.workspaces.changedOnDisk(changes.map(({ uri }) => uri));
    });
    client.connection.onShutdown(() => {
      this.publisher.stop();
      this.lenses.stop();
      for (const workspace of this.workspaces.all) workspace.close();
    });
    process.on("exit", () => {
      this.lenses.stop();
    });
  }

  start(folders: readonly string[]): void {
    const { capabilities, connection } = this.client;
    if (capabilities.workspace?.workspaceFolders) {
      const uris = (list: { uri: string }[]): string[] => list.map(({ uri }) => uri);
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        this.workspaces.changeFolders(uris(added), uris(removed));
        this.publisher.update();
      });
    }
    this.workspaces.changeFolders(folders, []);
    this.publisher.update();
  }

  /**
   * Undefined for a file of no project, and while a long first scan runs. With `fresh` the disk is
   * read again first, which edits to files that are not open need.
   */
  async request(uri: string, { fresh = false } = {}): Promise<Request | undefined> {
    const home = this.workspaces.homeOf(uri);
    if (!home) return undefined;
    const { workspace, file } = home;
    if (fresh && workspace.isScanned) workspace.rescan();
    await workspace.settled({ patient: fresh && workspace.isScanned });
    const { view } = workspace;
    return view?.registry.has(file)
      ? { client: this.client, view, document: view.file(file) }
      : undefined;
  }

  #followDocuments(): void {
    const { connection } = this.client;
    connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
      this.publisher.opening(uri);
      this.#setOpen(TextDocument.create(uri, languageId, version, text));
    });
    connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
      const document = this.#documents.get(uri);
      if (document) this.#setOpen(TextDocument.update(document, contentChanges, version));
    });
    connection.onDidSaveTextDocument(({ textDocument: { uri } }) => {
      this.workspaces.changedOnDisk([uri]);
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
      this.#documents.delete(uri);
      this.workspaces.setClosed(uri);
      this.publisher.closed(uri);
      this.publisher.update();
    });
  }

  #setOpen(document: TextDocument): void {
    const { uri, version } = document;
    this.#documents.set(uri, document);
    this.workspaces.setOpen({ uri, version, text: document.getText() });
    this.publisher.update(uri);
    this.lenses.noteChange();
  }
}
