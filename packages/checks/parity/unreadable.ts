import type { Registry } from "#model/registry";
import { problemOf } from "#model/unchecked";

/** Which of a payload's or a backend's files may hide a key or a service. Each continues its name. */
export function unreadable(registry: Registry, files: readonly string[]): string[] {
  const unopened = new Map(registry.unreadable.map(({ file, reason }) => [file, reason]));
  const parseProblem = (file: string): string | undefined => {
    // A manifest that holds no key may still define a service.
    if (registry.hasMark(file, "format")) return registry.facts(file).problem;
    return registry.hasMark(file, "env") ? problemOf(registry, file) : undefined;
  };
  return files.flatMap((file) => {
    const reason = unopened.get(file) ?? parseProblem(file);
    return reason === undefined ? [] : [`holds ${file}, which could not be read: ${reason}`];
  });
}
