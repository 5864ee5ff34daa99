// Which guards a change can affect. In doubt a guard is run, since leaving it out is a pass.
import { isScript } from "#languages/javascript/parse";
import { isPython } from "#languages/python/tree";
import { possiblyLoadedBy } from "#model/modules/graph";
import type { Registry } from "#model/registry";
import { isTestPath } from "#sources/test-paths";
import { isWithin } from "#support/paths";
import type { Guard } from "./guard.js";
import { homeOf, inputsOfTest } from "./test-inputs.js";

export function affectedBy(
  registry: Registry,
  changed: ReadonlySet<string>,
): (guard: Guard) => boolean {
  // No import leads to these as far as we can see: data, snapshots, deleted and excluded files.
  const untraced = [...changed].filter((file) =>
    isScript(file, "") || isPython(file)
      ? !registry.has(file) || file.includes("__mocks__/")
      : isTestPath(file) && !registry.hasMark(file, "prose"),
  );
  return ({ file, subject }) => {
    // A bad declaration has no known target, and so may be what the change has broken.
    if ("problem" in subject) return true;
    const isLoaded = (each: string): boolean =>
      inputsOfTest(registry, file).files.has(each) ||
      possiblyLoadedBy(registry, subject.target.tree.file).has(each);
    const home = homeOf(registry, file);
    return [...changed].some(isLoaded) || untraced.some((each) => isWithin(home, each));
  };
}
