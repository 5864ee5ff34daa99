import {
  MessageType,
  type PrepareRenameParams,
  type Range,
  type RenameParams,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { isVariableName } from "#sources/key-names";
import { applyEdits } from "#support/edits";
import { InputError } from "#support/errors";
import { listOfSome } from "#support/wording";
import { type Edits, workspaceEdit } from "../edits.js";
import type { Request } from "../view.js";
import { filesNaming, keyAt } from "./key-at.js";
import { renameEdits } from "./rename-edits.js";

/** Null on the name of a constant, which is the language's own server's to rename. */
export function prepareRename(
  request: Request,
  { position }: PrepareRenameParams,
): { range: Range; placeholder: string } | null {
  const found = keyAt(request, position);
  return found && found.through === undefined
    ? { range: found.range, placeholder: found.key }
    : null;
}

export function rename(request: Request, params: RenameParams): WorkspaceEdit | null {
  const { client, view } = request;
  const key = prepareRename(request, params)?.placeholder;
  if (key === undefined) return null;
  if (!isVariableName(params.newName)) {
    throw new InputError(
      "An env key is made of letters, digits and _, and does not start with a digit.",
    );
  }
  const { broken, configError } = view.moment;
  const halfTyped = [...broken.keys(), ...(configError ? [configError.file] : [])].find((file) =>
    view.file(file).text.includes(key),
  );
  if (halfTyped !== undefined)
    throw new InputError(`${halfTyped} names ${key} and has an error. Mend it first.`);

  const clash = fileGivingBoth(view.registry, key, params.newName);
  if (clash !== undefined) throw new InputError(`${clash} has ${params.newName} already.`);

  const edits = renameEdits(view.registry, key, params.newName);
  const edit = workspaceEdit(client, view, edits);
  if (!edit) throw new InputError(`A file that names ${key} has an error. Mend it first.`);
  tellOfLeftovers(request, key, edits);
  return edit;
}

/** Two keys may be made one, as the cure for drift, but not where one value would hide the other. */
function fileGivingBoth(registry: Registry, key: string, name: string): string | undefined {
  const givers = (given: string): string[] =>
    keysOf(registry)
      .placesOf(given)
      .filter(({ role }) => role !== "read")
      .map(({ file }) => file);
  const taken = new Set(name === key ? [] : givers(name));
  return givers(key).find((file) => taken.has(file));
}

/** Prose, comments and the names of secrets are left alone, and may need the new name too. */
function tellOfLeftovers({ client, view }: Request, key: string, edits: Edits): void {
  const left = filesNaming(view.registry, key).filter((file) => {
    const blanks = (edits.get(file) ?? []).map((edit) => ({ ...edit, text: " " }));
    return applyEdits(view.file(file).text, blanks).split(/\W+/).includes(key);
  });
  if (left.length === 0) return;
  client.show(MessageType.Info, `The old name, ${key}, is still mentioned in ${listOfSome(left)}.`);
}
