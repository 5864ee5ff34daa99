import {
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  type MessageType,
  ShowMessageNotification,
} from "vscode-languageserver/node";
import { isRecord } from "#support/collections";
import { messageOf } from "#support/errors";
import { forTerminal } from "#support/plain-text";

export interface Settings {
  /** Report on files that are not open too. */
  reportClosedFiles: boolean;
  /** Leave the findings in open scripts to the editor's ESLint, which runs the plugin. */
  deferToEslint: boolean;
}

export interface ServerStatus {
  state: "scanning" | "ready" | "error";
  message: string;
}

/** The editor: what it can do, what its user has set, and how to tell them something. */
export class Client {
  readonly capabilities: ClientCapabilities;
  /** In an untrusted workspace no project code is run. Only a restart changes this. */
  readonly isTrusted: boolean;
  settings: Settings = { reportClosedFiles: true, deferToEslint: false };
  readonly #wantsStatus: boolean;
  #lastStatus = "";

  constructor(
    readonly connection: Connection,
    params: InitializeParams,
  ) {
    this.capabilities = params.capabilities;
    const options = asRecord(params.initializationOptions);
    this.isTrusted = options.trusted !== false;
    this.#wantsStatus = options.statusNotifications === true;
    this.configure(options);
  }

  get pullsDiagnostics(): boolean {
    return this.capabilities.textDocument?.diagnostic !== undefined;
  }

  get refreshesDiagnostics(): boolean {
    return this.capabilities.workspace?.diagnostics?.refreshSupport === true;
  }

  /** Some editors put the settings under the server's name, and some do not. */
  configure(given: unknown): void {
    const values = asRecord(asRecord(given).livegate ?? given);
    for (const name of Object.keys(this.settings) as (keyof Settings)[]) {
      const value = values[name];
      if (typeof value === "boolean") this.settings[name] = value;
    }
  }

  show(type: MessageType, text: string): void {
    // VS Code makes a link of `[text](target)` in a message, even one that runs a command.
    const message = `livegate: ${forTerminal(text).replaceAll("](", "] (")}`;
    this.send(this.connection.sendNotification(ShowMessageNotification.type, { type, message }));
  }

  setStatus(status: ServerStatus): void {
    const json = JSON.stringify(status);
    if (!this.#wantsStatus || json === this.#lastStatus) return;
    this.#lastStatus = json;
    this.send(this.connection.sendNotification("livegate/status", status));
  }

  logFailure(error: unknown): void {
    this.connection.console.error((error instanceof Error && error.stack) || messageOf(error));
  }

  /** For a message whose answer nothing waits for. */
  send(sending: Promise<unknown>): void {
    sending.catch((error: unknown) => {
      this.logFailure(error);
    });
  }
}

function asRecord(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
