import { keysOf } from "./keys.js";
import type { Registry, Unchecked } from "./types.js";

/** The files that could hide a finding and could not be read. */
export function uncheckedFiles(registry: Registry): Unchecked[] {
  const suspects = new Set([
    ...(["env", "format", "gate", "guards"] as const).flatMap((mark) => registry.filesMarked(mark)),
    ...keysOf(registry).constants.flatMap(({ key }) => registry.filesWithWord(key)),
  ]);
  const broken = [...suspects].flatMap((file) => {
    const reason = problemOf(registry, file);
    return reason === undefined ? [] : [{ file, reason }];
  });
  return [...registry.unreadable, ...broken];
}

/** Why a file could not be read, if it holds an env access or a key that the registry knows. */
export function problemOf(registry: Registry, file: string): string | undefined {
  const matters =
    registry.hasMark(file, "env") ||
    (registry.hasMark(file, "format") && registry.facts(file).sites.length > 0) ||
    registry.words(file).some((word) => keysOf(registry).has(word)) ||
    (registry.hasMark(file, "guards") && registry.text(file)?.includes("livegate") === true);
  return matters ? registry.facts(file).problem : undefined;
}
