import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient, State, TransportKind } from "vscode-languageclient/node";
import { findServers, type Server } from "./find-server.js";
import { type Status, StatusItem } from "./status-item.js";

const SHOW_OUTPUT = "livegate.showOutput";

interface Host {
  folder: string;
  output: LogOutputChannel;
  status: StatusItem;
}

let running: LanguageClient | undefined;
/** Starts and stops take turns. */
let queue = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const host: Host = {
    folder: context.extensionPath,
    output: window.createOutputChannel("livegate", { log: true }),
    status: new StatusItem(SHOW_OUTPUT),
  };
  const restart = (): Promise<void> => (queue = queue.then(stop).then(() => start(host)));
  context.subscriptions.push(
    host.output,
    host.status,
    commands.registerCommand("livegate.restart", restart),
    commands.registerCommand(SHOW_OUTPUT, () => {
      host.output.show();
    }),
    workspace.onDidGrantWorkspaceTrust(restart),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return (queue = queue.then(stop));
}

async function start(host: Host): Promise<void> {
  const folders = (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  for (const server of findServers(host.folder, folders, workspace.isTrusted)) {
    const name = `livegate ${server.version} (${server.origin})`;
    host.output.info(`Starting ${name}: ${server.bin}`);
    host.status.show({ state: "scanning", message: "Starting" }, name);
    const client = clientFor(host, server);
    client.onNotification("livegate/status", (status: Status) => {
      host.status.show(status, name);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Stopped || running !== client) return;
      host.status.show({ state: "error", message: "It has stopped, so nothing is checked" }, name);
    });
    try {
      await client.start();
      running = client;
      return;
    } catch (error) {
      host.output.error(`${name} did not start.`, error);
    }
  }
  host.status.show({ state: "error", message: "It did not start, so nothing is checked" });
}

async function stop(): Promise<void> {
  const client = running;
  running = undefined;
  // One that has crashed cannot be asked to stop.
  await client?.dispose().catch(() => undefined);
}

function clientFor({ folder, output }: Host, { bin }: Server): LanguageClient {
  // On Windows, `git` would otherwise be looked for in the project first.
  const env = { ...process.env, NoDefaultCurrentDirectoryInExePath: "1" };
  // Node warns of the bundled parser's WASI, which the log would show as an error.
  const options = { cwd: folder, env, execArgv: ["--disable-warning=ExperimentalWarning"] };
  return new LanguageClient(
    "livegate",
    { module: bin, args: ["lsp"], transport: TransportKind.stdio, options },
    {
      // A key can be in a file of any kind, and the server knows which it reads.
      documentSelector: [{ scheme: "file" }],
      outputChannel: output,
      // Those of open files are pulled, into a collection that has the server's name.
      diagnosticCollectionName: "livegate: closed files",
      initializationOptions: () => {
        const settings = workspace.getConfiguration("livegate");
        return {
          trusted: workspace.isTrusted,
          statusNotifications: true,
          deferToEslint: settings.get("deferToEslint"),
          reportClosedFiles: settings.get("reportClosedFiles"),
        };
      },
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- other editors push settings too
      synchronize: { configurationSection: "livegate" },
    },
  );
}
