import type { Registry } from "../registry.js";

/** The project's files that a script loads, at once or later. */
export function importsOf(registry: Registry, file: string): string[] {
  return (registry.facts(file).script?.imports ?? []).flatMap(({ specifier, typeOnly }) =>
    typeOnly ? [] : (registry.resolve(file, specifier) ?? []),
  );
}
