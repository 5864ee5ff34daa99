import path from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { type Diagnostic, DiagnosticRefreshRequest } from "vscode-languageserver/node";
import { messageOf } from "#support/errors";
import type { Client } from "./client.js";
import { diagnosticsOf, faultySettings, notChecked } from "./diagnostics.js";
import type { View } from "./view.js";
import type { Workspaces } from "./workspaces.js";

/** The file being typed in comes first; the others wait for a pause, the closed ones a longer one. */
const OPEN_FILES_AFTER_MS = 40;
const CLOSED_FILES_AFTER_MS = 500;
const SLICE_MS = 5;
const NONE = "[]";

/**
 * Keeps the editor's diagnostics true. Those of open files are pulled if the editor can, and pushed
 * otherwise. Those of closed files are always pushed.
 */
export class Publisher {
  readonly #client: Client;
  readonly #workspaces: Workspaces;
  /** What the editor was last given, as JSON. */
  readonly #pushed = new Map<string, string>();
  readonly #pulled = new Map<string, string>();
  readonly #edited = new Set<string>();
  #owesRefresh = false;
  #round = 0;

  constructor(client: Client, workspaces: Workspaces) {
    this.#client = client;
    this.#workspaces = workspaces;
  }

  async pull(uri: string): Promise<Diagnostic[]> {
    // An editor that can be told to ask again is not kept waiting by a long scan.
    const patient = !this.#client.refreshesDiagnostics;
    await this.#workspaces.homeOf(uri)?.workspace.settled({ patient });
    const diagnostics = this.#of(uri) ?? [];
    this.#pulled.set(uri, JSON.stringify(diagnostics));
    return diagnostics;
  }

  /** Call it before the workspaces hear of the document. */
  opening(uri: string): void {
    const home = this.#workspaces.homeOf(uri);
    const closedUri = home?.workspace.view?.uriOf(home.file) ?? uri;
    if (this.#client.pullsDiagnostics || closedUri !== uri) this.#push(closedUri, []);
  }

  closed(uri: string): void {
    this.#pulled.delete(uri);
    this.#edited.delete(uri);
    this.#push(uri, []);
  }

  /** Starts over, since any change can alter any file's findings. */
  update(editedUri?: string): void {
    if (editedUri !== undefined && !this.#client.pullsDiagnostics) this.#edited.add(editedUri);
    this.#client.send(this.#run(++this.#round));
  }

  stop(): void {
    this.#round += 1;
  }

  async #run(round: number): Promise<void> {
    for (const pause of this.#steps()) {
      await (pause === 0 ? setImmediate() : setTimeout(pause));
      if (round !== this.#round) return;
    }
  }

  /** Yields the time to wait before going on, so that a keystroke can end the round. */
  *#steps(): Generator<number> {
    yield 1;
    for (const uri of this.#edited) {
      const diagnostics = this.#of(uri);
      if (!diagnostics) continue;
      this.#edited.delete(uri);
      this.#push(uri, diagnostics, { always: true });
    }
    yield OPEN_FILES_AFTER_MS;
    yield* this.#updateOpenFiles();
    this.#reportStatus();
    yield CLOSED_FILES_AFTER_MS;
    yield* this.#updateClosedFiles();
  }

  *#updateOpenFiles(): Generator<number> {
    const { pullsDiagnostics, refreshesDiagnostics, connection } = this.#client;
    if (pullsDiagnostics && !refreshesDiagnostics) return;
    for (const uri of this.#workspaces.openUris) {
      const diagnostics = this.#of(uri);
      if (!diagnostics) continue;
      if (pullsDiagnostics) this.#noteForPull(uri, JSON.stringify(diagnostics));
      else this.#push(uri, diagnostics);
      yield 0;
    }
    if (this.#owesRefresh) this.#client.send(connection.sendRequest(DiagnosticRefreshRequest.type));
    this.#owesRefresh = false;
  }

  /** An editor never pulls a file that it keeps out of sight, so it is told of each change once. */
  #noteForPull(uri: string, json: string): void {
    this.#owesRefresh ||= json !== (this.#pulled.get(uri) ?? NONE);
    this.#pulled.set(uri, json);
  }

  *#updateClosedFiles(): Generator<number> {
    const stale = new Set(this.#pushed.keys());
    for (const uri of this.#workspaces.openUris) stale.delete(uri);
    let deadline = performance.now() + SLICE_MS;
    for (const workspace of this.#workspaces.all) {
      const { view } = workspace;
      if (!view) continue;
      const files = this.#client.settings.reportClosedFiles ? view.registry.files : [];
      for (const file of new Set([...faultySettings(view), ...files])) {
        const diagnostics = view.moment.open.has(file) ? [] : this.#compute(view, file);
        const isOurs = (): boolean =>
          this.#workspaces.ownerOf(path.join(workspace.root, file)) === workspace;
        if (diagnostics.length > 0 && isOurs()) {
          stale.delete(view.uriOf(file));
          this.#push(view.uriOf(file), diagnostics);
        }
        if (performance.now() < deadline) continue;
        yield 0;
        deadline = performance.now() + SLICE_MS;
      }
    }
    for (const uri of stale) this.#push(uri, []);
  }

  /** Undefined while its project is first being read. */
  #of(uri: string): Diagnostic[] | undefined {
    const home = this.#workspaces.homeOf(uri);
    if (!home) return [];
    const { workspace, file } = home;
    if (workspace.failure !== undefined) return [notChecked(workspace.failure)];
    try {
      const { view } = workspace;
      if (!view) return undefined;
      const isEslints =
        this.#client.settings.deferToEslint &&
        view.registry.hasMark(file, "script") &&
        !view.registry.hasMark(file, "python");
      return isEslints ? [] : this.#compute(view, file);
    } catch (error) {
      return this.#failed(error);
    }
  }

  #compute(view: View, file: string): Diagnostic[] {
    try {
      return diagnosticsOf(view, file);
    } catch (error) {
      // A failure that all files share would otherwise be reported on every one of them.
      if (!view.moment.open.has(file) && !view.registry.hasMark(file, "env")) return [];
      return this.#failed(error);
    }
  }

  #failed(error: unknown): Diagnostic[] {
    this.#client.logFailure(error);
    return [notChecked(`livegate failed (${messageOf(error)}). Its log has the details.`)];
  }

  #push(uri: string, diagnostics: Diagnostic[], { always = false } = {}): void {
    const json = JSON.stringify(diagnostics);
    if (!always && json === (this.#pushed.get(uri) ?? NONE)) return;
    if (json === NONE) this.#pushed.delete(uri);
    else this.#pushed.set(uri, json);
    const version = this.#workspaces.versionOf(uri);
    this.#client.send(this.#client.connection.sendDiagnostics({ uri, version, diagnostics }));
  }

  #reportStatus(): void {
    const { all } = this.#workspaces;
    const [fault] = all.flatMap(
      ({ failure, view }) =>
        failure ?? (view ? faultySettings(view) : []).map((file) => `${file} has an error`),
    );
    const files = all.reduce((sum, { view }) => sum + (view?.registry.files.length ?? 0), 0);
    if (fault !== undefined) this.#client.setStatus({ state: "error", message: fault });
    else if (all.every(({ isScanned }) => isScanned)) {
      this.#client.setStatus({ state: "ready", message: `Watching ${files} files` });
    } else this.#client.setStatus({ state: "scanning", message: "Reading the project" });
  }
}
