import {
  CreateFile,
  Range,
  type TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import type { Edit } from "#support/edits";
import type { Client } from "./client.js";
import type { View } from "./view.js";

/** Edits by file, with the registry's offsets. */
export type Edits = ReadonlyMap<string, readonly Edit[]>;

/**
 * Each open file's edits carry its version, so that the editor refuses them once it has changed.
 * Undefined if a file is half typed, or has just changed on disk, since the offsets are then those
 * of another text.
 */
export function workspaceEdit(client: Client, view: View, edits: Edits): WorkspaceEdit | undefined {
  const documentChanges: TextDocumentEdit[] = [];
  for (const [name, own] of edits) {
    const file = view.file(name);
    if (!file.isCurrent || view.registry.text(name) !== file.text) return undefined;
    documentChanges.push({
      textDocument: { uri: file.uri, version: file.version },
      edits: own.map((edit) => ({ range: file.range(edit), newText: edit.text })),
    });
  }
  if (client.capabilities.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
  const changes = documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits]);
  return { changes: Object.fromEntries(changes) as WorkspaceEdit["changes"] };
}

/** Undefined if the editor cannot create files. It fails if the file has appeared meanwhile. */
export function newFileEdit(client: Client, uri: string, text: string): WorkspaceEdit | undefined {
  const operations = client.capabilities.workspace?.workspaceEdit?.resourceOperations;
  if (!operations?.includes("create")) return undefined;
  const edits = [{ range: Range.create(0, 0, 0, 0), newText: text }];
  return {
    documentChanges: [CreateFile.create(uri), { textDocument: { uri, version: null }, edits }],
  };
}
