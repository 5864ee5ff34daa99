import { type CodeLens, CodeLensRefreshRequest, MessageType } from "vscode-languageserver/node";
import type { GuardResult, GuardVerdict } from "#guards/types";
import { declarationsIn } from "#model/guards/declarations";
import type { Declaration } from "#model/guards/types";
import { hashOf } from "#model/registry/entry";
import { messageOf } from "#support/errors";
import { forTerminal } from "#support/plain-text";
import type { Client } from "../client.js";
import type { Request } from "../view.js";
import { runGuard } from "./run.js";

export const CHECK_GUARD = "livegate.checkGuard";

export type LensVerdict = Pick<GuardResult, "verdict" | "reason">;

interface Check {
  /** Of the test's and the target's text. A verdict speaks for no other. */
  digest: string;
  /** Absent while it runs. */
  outcome?: LensVerdict;
}

const MESSAGE_TYPES: Record<GuardVerdict, MessageType> = {
  ok: MessageType.Info,
  "non-discriminating": MessageType.Warning,
  error: MessageType.Error,
};

/** A lens over each guard. It runs the project's tests, so only when the user asks. */
export class GuardLenses {
  readonly #client: Client;
  readonly #checks = new Map<string, Check>();
  readonly #running = new Set<AbortController>();

  constructor(client: Client) {
    this.#client = client;
  }

  list(request: Request): CodeLens[] {
    const { view, document } = request;
    if (!this.#client.isTrusted) return [];
    return runnable(request).flatMap((declaration) => {
      const range = document.find(declaration.written.callee);
      const check = this.#checks.get(idOf(request, declaration));
      const isValid =
        check?.digest === digestOf(declaration) && !view.moment.broken.has(document.file);
      const title = titleOf(isValid ? check : undefined);
      const command = {
        title,
        command: CHECK_GUARD,
        arguments: [document.uri, declaration.name, declaration.line],
      };
      return range ? [{ range, command }] : [];
    });
  }

  async check(request: Request, name: unknown, line: unknown): Promise<LensVerdict | null> {
    const named = runnable(request).filter((declaration) => declaration.name === name);
    const declaration = named.length > 1 ? named.find((it) => it.line === line) : named[0];
    const obstacle = this.#obstacleTo(request, declaration);
    if (obstacle !== undefined) this.#client.show(MessageType.Warning, obstacle);
    if (!declaration || obstacle !== undefined) return null;

    const check: Check = { digest: digestOf(declaration) };
    this.#checks.set(idOf(request, declaration), check);
    this.#refresh();
    const outcome = await this.#run(request, declaration);
    if (outcome) {
      check.outcome = outcome;
      const { verdict, reason } = outcome;
      this.#client.show(MESSAGE_TYPES[verdict], `${verdict}: "${declaration.name}". ${reason}`);
    } else this.#checks.delete(idOf(request, declaration));
    this.#refresh();
    return outcome;
  }

  /** An edit to a target takes its verdict away, in a file that the editor sees no change in. */
  noteChange(): void {
    if (this.#checks.size > 0) this.#refresh();
  }

  stop(): void {
    for (const controller of this.#running) controller.abort();
  }

  #obstacleTo(request: Request, declaration: Declaration | undefined): string | undefined {
    if (!this.#client.isTrusted)
      return "Guards run the project's code, and this workspace is not trusted.";
    if (!declaration) return "That guard is no longer there.";
    const check = this.#checks.get(idOf(request, declaration));
    if (check && !check.outcome) return "That guard is being checked already.";
    const { view } = request;
    const unsaved = [declaration.tree.file, declaration.target?.tree.file ?? ""].find(
      (file) => view.file(file).text !== view.registry.saved.text(file),
    );
    return unsaved && `Save ${unsaved} first: a guard is checked as it is on disk.`;
  }

  /** Null if it was cancelled. */
  async #run(
    { view, document }: Request,
    { name, line }: Declaration,
  ): Promise<LensVerdict | null> {
    const controller = new AbortController();
    this.#running.add(controller);
    const progress = await this.#client.connection.window
      .createWorkDoneProgress()
      .catch(() => undefined);
    progress?.begin("Checking a guard", undefined, undefined, true);
    progress?.token.onCancellationRequested(() => {
      controller.abort();
    });
    try {
      const guard = { root: view.registry.root, file: document.file, line, name };
      const results = await runGuard(guard, controller.signal);
      const worst = results.find(({ verdict }) => verdict !== "ok") ?? results[0];
      if (worst?.log) this.#client.connection.console.info(worst.log);
      return worst ? { verdict: worst.verdict, reason: worst.reason } : null;
    } catch (error) {
      return controller.signal.aborted ? null : { verdict: "error", reason: messageOf(error) };
    } finally {
      this.#running.delete(controller);
      progress?.done();
    }
  }

  #refresh(): void {
    if (!this.#client.capabilities.workspace?.codeLens?.refreshSupport) return;
    this.#client.send(this.#client.connection.sendRequest(CodeLensRefreshRequest.type));
  }
}

function runnable({ view, document }: Request): Declaration[] {
  return declarationsIn(view.registry, document.file).filter(({ faults }) => faults.length === 0);
}

function idOf({ document }: Request, { name, line }: Declaration): string {
  return `${document.uri} ${line} ${name}`;
}

function digestOf({ tree, target }: Declaration): string {
  return hashOf(`${tree.text}\0${target?.tree.text ?? ""}`);
}

function titleOf(check: Check | undefined): string {
  if (!check) return "Check this guard";
  return check.outcome
    ? forTerminal(`${check.outcome.verdict}: ${check.outcome.reason}`)
    : "Checking…";
}
