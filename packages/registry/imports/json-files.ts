import { isRecord } from "#support/collections";
import { jsonc } from "#support/jsonc";
import type { Registry } from "../types.js";

type Json = Record<string, unknown>;

/** A saved JSON file's object, comments allowed. What cannot be read of it is left out. */
export function jsonAt(registry: Registry, file: string): Json | undefined {
  return registry.saved.memo(readJson, file);
}

function readJson(registry: Registry, file: string): Json | undefined {
  const text = registry.text(file);
  const value = text === undefined ? undefined : parseLeniently(text);
  return isRecord(value) ? value : undefined;
}

function parseLeniently(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return jsonc().parse(text);
  }
}
