import type { WorkDoneProgressServerReporter } from "vscode-languageserver/node";
import type { Client } from "./client.js";

/** Shows one scan's progress, from its first report on. The scan never waits for the editor. */
export class ScanProgress {
  readonly #client: Client;
  readonly #name: string;
  #reporter: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  #percentage = 0;

  constructor(client: Client, name: string) {
    this.#client = client;
    this.#name = name;
  }

  report(done: number, total: number): void {
    this.#reporter ??= this.#begin();
    const percentage = total === 0 ? 0 : Math.floor((100 * done) / total);
    if (percentage === this.#percentage) return;
    this.#percentage = percentage;
    void this.#reporter.then((reporter) => {
      reporter?.report(percentage, `${this.#name}: ${done} of ${total} files`);
    });
  }

  end(): void {
    void this.#reporter?.then((reporter) => reporter?.done());
  }

  async #begin(): Promise<WorkDoneProgressServerReporter | undefined> {
    const { window } = this.#client.connection;
    const reporter = await window.createWorkDoneProgress().catch(() => undefined);
    reporter?.begin("livegate", 0, this.#name);
    return reporter;
  }
}
