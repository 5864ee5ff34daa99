import { isRecord } from "#support/collections";
import { jsonc } from "#support/jsonc";
import type { Repository } from "./repository.js";

type Json = Record<string, unknown>;

/** A JSON file's object, comments allowed. What cannot be read of it is left out. */
export function jsonAt(repository: Repository, file: string): Json | undefined {
  return jsonHolder(repository).memo(readJson, file);
}

/** What is worked out from JSON files is kept on this, where it outlasts a keystroke in any other. */
export function jsonHolder(repository: Repository): Repository {
  return repository.memo(findHolder);
}

function findHolder(repository: Repository): Repository {
  const isEdited = repository.unsavedFiles.some((file) => file.endsWith("package.json"));
  return isEdited ? repository : repository.saved;
}

function readJson(repository: Repository, file: string): Json | undefined {
  const value: unknown = jsonc().parse(repository.text(file) ?? "");
  return isRecord(value) ? value : undefined;
}
