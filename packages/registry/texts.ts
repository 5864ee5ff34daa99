import { remember } from "#support/collections";
import type { Registry } from "./types.js";

/** A file's text, read once for all that ask about it, and not again at each keystroke. */
export function textOf(registry: Registry, file: string): string {
  const holder = registry.isUnsaved(file) ? registry : registry.saved;
  return remember(holder.memo(textTable), file, () => holder.text(file) ?? "");
}

function textTable(): Map<string, string> {
  return new Map();
}
