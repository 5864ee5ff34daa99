// Finds the function that a guard's target means, within one module.
import { applyEdits, type Edit } from "#support/edits";
import { nearestName } from "#support/nearest";
import { didYouMean } from "#support/wording";
import type { Miss } from "../../guards/faults.js";
import { occurrences, placeOf } from "../../guards/options.js";
import type { EditProblem, GuardedFunction } from "../../guards/types.js";
import { bindingsByScopeOf, bindingsOf } from "../scope.js";
import { qualifiedName, writtenName } from "../syntax.js";
import { parsePython, type PyFunction, type PythonTree } from "../tree.js";
import { pythonVariants } from "./variants.js";

export interface PythonTarget extends GuardedFunction {
  tree: PythonTree;
  node: PyFunction;
}

/** The built-ins in lower case. A run shows whether any other name, such as an exception's, is one. */
const BUILT_INS = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
  complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr
  globals hasattr hash hex id input int isinstance issubclass iter len list locals map max memoryview
  min next object oct open ord pow print property quit range repr reversed round set setattr slice
  sorted staticmethod str sum super tuple type vars zip`.split(/\s+/),
);

/** Where several functions match, the one that holds the `replaced` texts is meant. */
export function pythonTargetIn(
  tree: PythonTree,
  path: string,
  replaced: readonly string[],
): PythonTarget | Miss | undefined {
  const all = implementationsIn(tree);
  const exact = all.filter((node) => qualifiedName(node) === path);
  const found = (
    exact.length > 0 ? exact : all.filter((node) => qualifiedName(node).endsWith(`.${path}`))
  ).map((node) => targetOf(tree, node));
  const holding = found.filter(({ region }) =>
    replaced.every((text) => occurrences(tree, region, text).length > 0),
  );
  // If none holds the text, that is the fault to tell.
  if (holding.length <= 1) return holding[0] ?? found[0];
  return { messageId: "ambiguous", data: { path, places: holding.map(placeOf).join(", ") } };
}

/** Why a path means no function of a module. */
export function pythonMissIn(tree: PythonTree, path: string): Miss {
  const isBound = bindingsByScopeOf(tree).get(tree.module)?.has(path);
  const hint = didYouMean(nearestName(path, implementationsIn(tree).map(qualifiedName)));
  return {
    messageId: isBound ? "notAFunction" : "unknownFunction",
    data: { file: tree.file, path, hint },
  };
}

function implementationsIn(tree: PythonTree): PyFunction[] {
  return tree
    .nodes("FunctionDef", "AsyncFunctionDef")
    .filter(
      ({ decorator_list }) =>
        !decorator_list.some((each) => /\boverload$/.test(writtenName(each) ?? "")),
    );
}

function targetOf(tree: PythonTree, node: PyFunction): PythonTarget {
  const path = qualifiedName(node);
  return {
    ...{ tree, node, path, name: `${tree.file}#${path}` },
    // A decorator is often the refusal itself.
    region: tree.decoratedSpan(node),
    generated: () => pythonVariants(tree, node),
    problemOf: (edit) => problemOf(tree, edit),
  };
}

function problemOf(tree: PythonTree, edit: Edit): EditProblem | undefined {
  const edited = parsePython(tree.file, applyEdits(tree.text, [edit])).tree;
  if (!edited) return { kind: "syntax" };
  if (tree.nodes("Alias").some(({ name }) => name === "*")) return undefined;
  const known = new Set(unboundNames(tree));
  const name = unboundNames(edited).find((each) => !known.has(each));
  return name === undefined ? undefined : { kind: "unknown", name };
}

function unboundNames(tree: PythonTree): string[] {
  return tree
    .nodes("Name")
    .filter(
      (node) =>
        /^[a-z]/.test(node.id) && !BUILT_INS.has(node.id) && bindingsOf(tree, node).length === 0,
    )
    .map(({ id }) => id);
}
