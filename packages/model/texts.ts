import type { Registry } from "./registry.js";

/** A file's text, read once for all that ask about it, and not again at each keystroke. */
export function textOf(registry: Registry, file: string): string {
  const holder = registry.isUnsaved(file) ? registry : registry.saved;
  return holder.memo(readText, file);
}

function readText(registry: Registry, file: string): string {
  return registry.text(file) ?? "";
}
