// The one resolver of targets, for the rule, the checker and the language server.
import type { Miss } from "#languages/guards/faults";
import { isDeclared, missIn, type Target, targetIn } from "#languages/javascript/guards/targets";
import { exportSteps, followName } from "../modules/symbols.js";
import type { Registry } from "../registry.js";

/** `exported` if the path can only be an export's. In a string, it may also be a local name. */
export function resolveTarget(
  registry: Registry,
  { file, path: written, exported }: { file: string; path: string[]; exported: boolean },
  replaced: readonly string[],
): Target | Miss {
  const home = registry.tree(file);
  if (!home) return { messageId: "unreadable", data: { file } };
  const path = written.filter((name) => name !== "prototype");
  const starts = [...(exported ? [] : [{ file, path }]), ...exportSteps(registry, file, path)];
  let last = { tree: home, path };
  for (const step of followName(registry, starts)) {
    const holder = step.from === undefined ? step.file : registry.resolve(step.file, step.from);
    const tree = holder === undefined ? undefined : registry.tree(holder);
    if (!tree) continue;
    const found = step.from === undefined && targetIn(tree, step.path, replaced);
    if (found) return found;
    if (isDeclared(tree, step.path.slice(0, 1))) last = { tree, path: step.path };
  }
  return missIn(last.tree, last.path);
}
