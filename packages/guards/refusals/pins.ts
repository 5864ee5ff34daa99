// The `guards` declaration that holds a test to the refusal that it defends.
import path from "node:path";
import { occurrences } from "#languages/guards/options";
import { PythonTree } from "#languages/python/tree";
import type { Registry } from "#model/registry";
import { folderOf } from "#support/paths";
import { changesIn } from "../change.js";
import type { RefusalSite } from "./sites.js";

/** Undefined where no function has a name, or the text would show a value that reports hide. */
export function pinFor(
  registry: Registry,
  site: RefusalSite,
  testFile: string,
): string | undefined {
  const { tree, region, condition, when, hasEffects } = site;
  if (site.path === undefined) return undefined;
  const isPython = tree instanceof PythonTree;
  const [no, yes, and, or] = isPython
    ? ["False", "True", "and", "or"]
    : ["false", "true", "&&", "||"];
  const kept = hasEffects ? `(${tree.textOf(condition)}) ${when ? and : or} ` : "";
  const off = kept + (when ? no : yes);

  // The text has to occur once in its function, so it may need the lines that follow.
  const { lines } = tree;
  let range = condition;
  for (let line = site.line; occurrences(tree, region, tree.textOf(range)).length > 1; line++) {
    if (range.end >= region.end) return undefined;
    const end = Math.min(region.end, lines.startOf(line) + lines.textOf(line).length);
    range = { start: site.start, end: Math.max(end, condition.end) };
  }
  const correct = tree.textOf(range).replaceAll("\r", "");
  if (changesIn(registry, tree)({ ...range, text: correct }).before.includes("…")) return undefined;
  const defective =
    tree.text.slice(range.start, condition.start) + off + tree.text.slice(condition.end, range.end);
  const pair = [correct, defective.replaceAll("\r", "")].map((it) => JSON.stringify(it)).join(", ");

  if (isPython) {
    const module = moduleName(registry, tree.file, testFile);
    return module && `@pytest.mark.guards("${module}:${site.path}", replace=[(${pair})])`;
  }
  const relative = path.posix.relative(folderOf(testFile), tree.file);
  const target = `${relative.startsWith("../") ? "" : "./"}${relative}#${site.path}`;
  return `guards(${JSON.stringify(target)}, { replace: [[${pair}]] }, body)`;
}

/** The shortest name by which the test would import it. */
function moduleName(registry: Registry, file: string, testFile: string): string | undefined {
  const parts = file.replace(/(?:\/__init__)?\.py$/, "").split("/");
  return parts
    .map((_, index) => parts.slice(-index - 1).join("."))
    .find((name) => registry.resolve(testFile, name) === file);
}
