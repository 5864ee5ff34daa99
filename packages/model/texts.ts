import { remember } from "#support/collections";
import { Lines } from "#support/lines";
import { memoizeByText } from "#support/memoize";
import type { Registry } from "./registry.js";

/** A file's text, read once for all that ask about it, and not again at each keystroke. */
export function textOf(registry: Registry, file: string): string {
  return holderOf(registry, file).memo(readText, file);
}

function holderOf(registry: Registry, file: string): Registry {
  return registry.isUnsaved(file) ? registry : registry.saved;
}

function readText(registry: Registry, file: string): string {
  return registry.text(file) ?? "";
}

/** By the text's hash, so that saving one file reads only that one again. */
const capturesByHash = memoizeByText(() => new Map<RegExp, string[]>());

/** What a global pattern captures in a file. It only tells which files are worth parsing. */
export function capturesIn(registry: Registry, file: string, pattern: RegExp): string[] {
  const known = capturesByHash(`${registry.hashOf(file) ?? ""} ${file}`);
  return remember(known, pattern, () =>
    Array.from(registry.text(file)?.matchAll(pattern) ?? [], ([, captured = ""]) => captured),
  );
}

export function linesOf(registry: Registry, file: string): Lines {
  return holderOf(registry, file).memo(readLines, file);
}

function readLines(registry: Registry, file: string): Lines {
  return new Lines(textOf(registry, file));
}
