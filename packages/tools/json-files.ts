import { isRecord } from "#support/collections";
import { jsonc } from "#support/jsonc";
import type { Repository } from "./repository.js";

type Json = Record<string, unknown>;

/** A saved JSON file's object, comments allowed. What cannot be read of it is left out. */
export function jsonAt(repository: Repository, file: string): Json | undefined {
  return repository.saved.memo(readJson, file);
}

function readJson(repository: Repository, file: string): Json | undefined {
  const value: unknown = jsonc().parse(repository.text(file) ?? "");
  return isRecord(value) ? value : undefined;
}
