import {
  DocumentDiagnosticReportKind,
  LSPErrorCodes,
  ResponseError,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { InputError } from "#support/errors";
import { ACTION_KINDS, codeActions } from "./actions/code-actions.js";
import type { Client } from "./client.js";
import { CHECK_GUARD } from "./guards/lenses.js";
import { guardCompletions, guardTarget } from "./guards/navigation.js";
import { keyCompletions } from "./keys/completion.js";
import { hover } from "./keys/hover.js";
import { keyDefinition, references } from "./keys/navigation.js";
import { prepareRename, rename } from "./keys/rename.js";
import type { Session } from "./session.js";
import { testHover } from "./test-hover.js";
import type { Request } from "./view.js";

export function capabilitiesFor({ pullsDiagnostics, capabilities }: Client): ServerCapabilities {
  return {
    positionEncoding: "utf-16",
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    ...(pullsDiagnostics && {
      diagnosticProvider: {
        identifier: "livegate",
        interFileDependencies: true,
        workspaceDiagnostics: false,
      },
    }),
    codeActionProvider: { codeActionKinds: ACTION_KINDS },
    hoverProvider: true,
    definitionProvider: true,
    referencesProvider: true,
    completionProvider: { triggerCharacters: [".", '"', "'", "#", "/", "{"] },
    renameProvider: capabilities.textDocument?.rename?.prepareSupport
      ? { prepareProvider: true }
      : true,
    codeLensProvider: {},
    executeCommandProvider: { commands: [CHECK_GUARD] },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}

/** The connection turns whatever a handler throws into that one request's error. */
export function answerRequests(session: Session): void {
  const { connection } = session.client;
  const about =
    <Params extends { textDocument: TextDocumentIdentifier }, Result>(
      answer: (request: Request, params: Params) => Result | undefined,
    ) =>
    async (params: Params): Promise<Result | null> => {
      const request = await session.request(params.textDocument.uri);
      return (request && answer(request, params)) ?? null;
    };

  connection.languages.diagnostics.on(async ({ textDocument }) => ({
    kind: DocumentDiagnosticReportKind.Full,
    items: await session.publisher.pull(textDocument.uri),
  }));
  connection.onCodeAction(about(codeActions));
  connection.onHover(
    about((request, params) => hover(request, params) ?? testHover(request, params)),
  );
  connection.onDefinition(
    about(
      (request, { position }) => guardTarget(request, position) ?? keyDefinition(request, position),
    ),
  );
  connection.onReferences(about(references));
  connection.onCompletion(
    about((request, { position }) => {
      const offset = request.document.offset(position);
      return guardCompletions(request, offset) ?? keyCompletions(request, offset);
    }),
  );
  connection.onPrepareRename(about(prepareRename));
  connection.onRenameRequest(async (params) => {
    const { uri } = params.textDocument;
    const request = await session.request(uri, { fresh: true });
    if (session.workspaces.homeOf(uri)?.workspace.isScanned === false) {
      throw refusal("livegate is still reading the project.");
    }
    try {
      return request ? rename(request, params) : null;
    } catch (error) {
      throw error instanceof InputError ? refusal(error.message) : error;
    }
  });
  connection.onCodeLens(about((request) => session.lenses.list(request)));
  connection.onExecuteCommand(async ({ command, arguments: given }) => {
    const [uri, name, line] = (given ?? []) as unknown[];
    const isCheck = command === CHECK_GUARD && typeof uri === "string";
    const request = isCheck ? await session.request(uri, { fresh: true }) : undefined;
    if (!request) throw refusal(`${CHECK_GUARD} takes the arguments that its code lens gives.`);
    return session.lenses.check(request, name, line);
  });
}

/** An error that the editor shows as it is. */
function refusal(message: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}
