// The guards that pytest marks declare.
import { fault, type Miss } from "#languages/guards/faults";
import { variantsFor } from "#languages/guards/options";
import { guardMarksIn, pythonTestName } from "#languages/python/guards/marks";
import { pythonMissIn, type PythonTarget, pythonTargetIn } from "#languages/python/guards/targets";
import { exportSteps, followName } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import type { Declaration } from "./types.js";

export function markedGuardsIn(registry: Registry, file: string): Declaration[] {
  const tree = registry.hasMark(file, "guards") ? registry.pythonTree(file) : undefined;
  if (!tree) return [];
  return guardMarksIn(tree).map(({ written, test, target: named, options, faults }) => {
    const [module = "", path] = named?.text.split(":") ?? [];
    const home = registry.resolve(file, module);
    const replaced = options.replace.map(({ correct }) => correct.text);
    let found: PythonTarget | Miss = { messageId: "unresolved", data: { module } };
    if (!path) found = { messageId: "badMark", data: {} };
    else if (home !== undefined)
      found = resolvePythonTarget(registry, home, path.split("."), replaced);
    const target = "tree" in found ? found : undefined;
    if (named && "messageId" in found) faults.push(fault(named, found.messageId, found.data));
    return {
      ...{ tree, target, faults },
      ...(target ? variantsFor(target, options, faults, named) : { variants: [], required: true }),
      written: { whole: written, callee: written, target: named },
      line: tree.lines.lineAt(written.start),
      name: test ? pythonTestName(test) : "",
      targetName: target?.name ?? named?.text ?? "",
      targetFiles: [home ?? [], target?.tree.file ?? []].flat(),
    };
  });
}

/** Follows a package's re-exports and a class's bases. `__qualname__` has `<locals>` in it, which may stay. */
export function resolvePythonTarget(
  registry: Registry,
  file: string,
  written: readonly string[],
  replaced: readonly string[],
): PythonTarget | Miss {
  const home = registry.pythonTree(file);
  if (!home) return { messageId: "unreadable", data: { file } };
  const path = written.filter((name) => name !== "<locals>");
  for (const step of followName(registry, [...exportSteps(registry, file, path), { file, path }])) {
    const tree = step.from === undefined ? registry.pythonTree(step.file) : undefined;
    const found = tree && pythonTargetIn(tree, step.path.join("."), replaced);
    if (found) return found;
  }
  return pythonMissIn(home, path.join("."));
}
