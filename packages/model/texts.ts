import { Lines } from "#support/lines";
import type { Registry } from "./registry.js";

/** A file's text, read once for all that ask about it, and not again at each keystroke. */
export function textOf(registry: Registry, file: string): string {
  return holderOf(registry, file).memo(readText, file);
}

/** The registry that keeps what follows from this file alone. */
export function holderOf(registry: Registry, file: string): Registry {
  return registry.isUnsaved(file) ? registry : registry.saved;
}

function readText(registry: Registry, file: string): string {
  return registry.text(file) ?? "";
}

export function linesOf(registry: Registry, file: string): Lines {
  return holderOf(registry, file).memo(readLines, file);
}

function readLines(registry: Registry, file: string): Lines {
  return new Lines(textOf(registry, file));
}
