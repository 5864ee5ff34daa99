import type { Registry } from "#registry/types";
import { remember } from "#support/collections";

/** A file's text, read once for all the gates and keys that ask about it. */
export function textOf(registry: Registry, file: string): string {
  return remember(registry.memo(textTable), file, () => registry.text(file) ?? "");
}

function textTable(): Map<string, string> {
  return new Map();
}
