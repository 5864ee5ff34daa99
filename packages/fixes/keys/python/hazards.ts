// Why importing a constant could change what a Python program does.
import { importedName } from "#languages/python/scope";
import { defAround, isDef } from "#languages/python/syntax";
import { descendantsOf, type PyNode, type PythonTree } from "#languages/python/tree";
import { importsOf } from "#model/modules/graph";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { firstOf } from "#support/collections";
import { fileIn, folderOf, foldersUpFrom } from "#support/paths";
import type { Hazard } from "../hazard-messages.js";

/** Modules of the standard library whose import, decorators and constructors touch nothing else. */
const INERT =
  /^(?:__future__|abc|collections|dataclasses|enum|functools|pathlib|re|typing|frozenset|tuple|property|staticmethod|classmethod)(?:\.|$)|^(?:os|sys|json|logging|logging\.getLogger)$/;

export function hazardOfPythonImport(
  registry: Registry,
  tree: PythonTree,
  file: string,
  { isLoaded, module }: { isLoaded: boolean; module: string },
): Hazard | undefined {
  const own = packagesAbove(registry, tree.file);
  // The packages round the file have started to load already.
  const loaded = new Set([
    file,
    ...packagesAbove(registry, file).filter((each) => !own.includes(each)),
  ]);
  for (const each of loaded)
    for (const next of importsOf(registry, each)) if (!own.includes(next)) loaded.add(next);
  if (loaded.has(tree.file) || own.includes(file)) return { id: "cycle", data: { module: file } };
  if (isLoaded) return undefined;
  const specifiers = (of: string): string[] =>
    (registry.facts(of).script?.imports ?? [])
      .filter(({ deferred, typeOnly }) => !deferred && !typeOnly)
      .map(({ specifier }) => specifier.replace(/(?<=\w)\..*/, ""));
  const known = specifiers(tree.file);
  const sharesPackage = packagesAbove(registry, file).some((each) => own.includes(each));
  const isOnPath =
    sharesPackage ||
    (known.includes(module.replace(/\..*/, "")) && !tree.text.includes("sys.path"));
  return (
    firstOf(loaded, (each): Hazard | undefined => {
      const line = lineOfEffect(registry.pythonTree(each));
      if (line !== undefined)
        return { id: "sideEffects", data: { place: at({ file: each, line }) } };
      const name = specifiers(each).find(
        (it) =>
          !it.startsWith(".") &&
          !INERT.test(it) &&
          !known.includes(it) &&
          registry.resolve(each, it) === undefined,
      );
      return name === undefined ? undefined : { id: "loadsPackage", data: { name } };
    }) ?? (isOnPath ? undefined : { id: "apart", data: { module: file } })
  );
}

function packagesAbove(registry: Registry, file: string): string[] {
  return foldersUpFrom(folderOf(file))
    .map((folder) => fileIn(folder, "__init__.py"))
    .filter((each) => each !== file && registry.has(each));
}

/** To read the environment on import counts too: a test may set it first. */
function lineOfEffect(tree: PythonTree | undefined): number | undefined {
  if (!tree) return 1;
  const isEffect = (node: PyNode): boolean => {
    if ("decorator_list" in node)
      return node.decorator_list.some(
        (each) => each.nodeType !== "Call" && !INERT.test(importedName(tree, each)),
      );
    if (node.nodeType === "Call") return !INERT.test(importedName(tree, node.func));
    const isStore = "ctx" in node && node.nodeType !== "Name" && node.ctx.nodeType !== "Load";
    return (
      isStore ||
      /^(?:Raise|Assert|With|While)$/.test(node.nodeType) ||
      importedName(tree, node) === "os.environ"
    );
  };
  const onLoad = descendantsOf(tree.module, (node) => isDef(node) || !defAround(node)).filter(
    (node) => !defAround(node),
  );
  const effect = onLoad.find(isEffect);
  return effect && tree.span(effect).line;
}
