// Finds the calls of livegate's `guards`, under whatever name it reaches a file.
import type { Reference } from "#languages/facts/script";
import { referenceOf } from "#languages/javascript/references";
import type { Call } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import { remember } from "#support/collections";
import { PACKAGE_NAME } from "#support/product";
import { textOf } from "#tools/texts";
import { followName } from "../modules/symbols.js";
import type { Registry } from "../registry.js";

const PACKAGE = `${PACKAGE_NAME}/test`;

/** From the text alone, so that other files are not parsed. */
export function mayDeclareGuards(registry: Registry, file: string): boolean {
  if (registry.hasMark(file, "python")) return registry.hasMark(file, "guards");
  if (registry.hasMark(file, "guards")) return registry.memo(importers).length > 0;
  const names = registry.hasMark(file, "test") ? registry.memo(otherNames) : [];
  return names.some((name) => registry.text(file)?.includes(name));
}

export function guardsCalls(registry: Registry, tree: ScriptTree): Call[] {
  const names = new Set(["guards", ...registry.memo(otherNames)]);
  const answers = new Map<string, boolean>();
  return tree.nodes("CallExpression").filter((call) => {
    const reference = referenceOf(tree, call.callee);
    if (reference?.from === undefined || !names.has(reference.path.at(-1) ?? "")) return false;
    return remember(answers, JSON.stringify(reference), () =>
      leadsToGuards(registry, tree.file, reference),
    );
  });
}

function isGuards({ from, path }: Reference): boolean {
  return from === PACKAGE && /^(?:default\.)?guards$/.test(path.join("."));
}

function leadsToGuards(registry: Registry, file: string, reference: Reference): boolean {
  for (const step of followName(registry, [{ ...reference, file }])) {
    if (isGuards(step)) return true;
  }
  return false;
}

/** The files that name the package. With none, every `guards` is another library's. */
function importers(registry: Registry): string[] {
  return registry.filesMarked("guards").filter((file) => textOf(registry, file).includes(PACKAGE));
}

/** The names under which the project's own modules export it. */
function otherNames(registry: Registry): string[] {
  return registry.memo(importers).flatMap((file) => {
    const text = textOf(registry, file);
    const mayRename = /guards\s+as\s|[=:]\s*[\w.]*guards\s*[;,}\n]/.test(text);
    const exports = mayRename ? (registry.facts(file).script?.exports ?? []) : [];
    return exports
      .filter(({ name, to }) => name !== "guards" && isGuards(to))
      .map(({ name }) => name);
  });
}
