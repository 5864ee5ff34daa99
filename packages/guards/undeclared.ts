import { setImmediate } from "node:timers/promises";
import { undeclaredIn } from "#model/guards/undeclared";
import type { Registry } from "#model/registry";
import type { NamedTest } from "./types.js";

/** Yields between files, so that it can be done while the runner is being waited for. */
export async function undeclaredTests(
  registry: Registry,
  wanted: (file: string) => boolean,
): Promise<NamedTest[]> {
  const found: NamedTest[] = [];
  for (const file of registry.filesMarked("test").filter(wanted)) {
    await setImmediate();
    for (const { line, name } of undeclaredIn(registry, file))
      found.push({ file, line, test: name });
  }
  return found;
}
