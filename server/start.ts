import v8 from "node:v8";
import { createConnection, type InitializeResult } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { VERSION } from "#support/product";
import { Client } from "./client.js";
import { answerRequests, capabilitiesFor } from "./features.js";
import { type ServerOptions, Session } from "./session.js";

/** Serves one editor over stdin and stdout, and ends the process when that editor goes. */
export function startServer(options: ServerOptions): void {
  // Every keystroke leaves a syntax tree behind, and V8 would let the heap reach four times what
  // is in use before it collects them. The benchmark's `flags` part shows what this saves.
  v8.setFlagsFromString("--heap-growing-percent=75");
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize((params): InitializeResult => {
    const client = new Client(connection, params);
    const session = new Session(client, options);
    answerRequests(session);
    for (const event of ["uncaughtException", "unhandledRejection"]) {
      process.on(event, (error) => {
        client.logFailure(error);
      });
    }
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- all that older editors send
    const { rootUri, rootPath, workspaceFolders } = params;
    const root = rootUri ?? (rootPath && URI.file(rootPath).toString());
    connection.onInitialized(() => {
      session.start(workspaceFolders?.map(({ uri }) => uri) ?? (root ? [root] : []));
    });
    return {
      capabilities: capabilitiesFor(client),
      serverInfo: { name: "livegate", version: VERSION },
    };
  });
  connection.listen();
}
