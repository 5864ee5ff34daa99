import type { Registry } from "../types.js";

/** The project's files that a script loads, at once or later. */
export function importsOf(registry: Registry, file: string): string[] {
  return (registry.facts(file).script?.imports ?? []).flatMap(({ specifier, typeOnly }) =>
    typeOnly ? [] : (registry.resolve(file, specifier) ?? []),
  );
}

/** These files, and all that `next` leads to from them. */
export function reachedFrom(
  files: Iterable<string>,
  next: (file: string) => readonly string[],
): Set<string> {
  const found = new Set(files);
  for (const file of found) for (const other of next(file)) found.add(other);
  return found;
}
