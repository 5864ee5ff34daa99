import { type Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";

/** What the server sends as `livegate/status`. */
export interface Status {
  state: "scanning" | "ready" | "error";
  message: string;
}

// Being ready says nothing of the findings, so it has no tick.
const ICONS = { scanning: "$(sync~spin)", ready: "$(eye)", error: "$(warning)" };

export class StatusItem implements Disposable {
  readonly #item = window.createStatusBarItem("status", StatusBarAlignment.Right);

  constructor(command: string) {
    this.#item.name = "livegate";
    this.#item.command = command;
  }

  show({ state, message }: Status, server = "livegate"): void {
    const item = this.#item;
    item.text = `${ICONS[state]} livegate`;
    item.tooltip = `${server}: ${message}`;
    item.backgroundColor =
      state === "error" ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  }

  dispose(): void {
    this.#item.dispose();
  }
}
