// Decides, for one use of a key in Python, how its constant gets there and whether that is safe.
import { bindingsByScopeOf, bindingsOf, moduleOf } from "#languages/python/scope";
import { ancestorsOf, textIn, writtenName } from "#languages/python/syntax";
import { parentOf, type PyNode, type PythonTree } from "#languages/python/tree";
import type { Constant } from "#model/keys/keys";
import { resolveSymbol } from "#model/modules/symbols";
import type { Registry } from "#model/registry";
import { groupBy } from "#support/collections";
import { type Edit, insertion } from "#support/edits";
import { lineBreakOf } from "#support/layout";
import { contains, type Offsets } from "#support/offsets";
import { fileIn, folderOf, foldersUpFrom } from "#support/paths";
import type { Hazard } from "../hazard-messages.js";
import { hazardOfPythonImport } from "./hazards.js";

export interface PythonPlan {
  use: Edit;
  /** Absent if the file has the name already. */
  wanted?: { module: string; name: string; at: number };
  hazard?: Hazard;
}

export function planInPython(
  registry: Registry,
  tree: PythonTree,
  place: Offsets,
  constant: Constant,
): PythonPlan | undefined {
  const node = tree.nodes("Constant").find((each) => contains(tree.span(each), place));
  const members = membersOf(registry, constant);
  if (!node || !members || !isReplaceable(tree, node, place)) return undefined;
  const [name = "", ...rest] = members;
  const { start, end } = tree.span(node);
  const use = (root: string): Edit => ({ start, end, text: [root, ...rest].join(".") });
  const earlier = tree.module.body.filter((statement) => tree.span(statement).end <= start);
  const known = nameInScope(registry, tree, node, { file: constant.file, name });
  const isPinned = ancestorsOf(node)
    .slice(0, 1)
    .some((outer) => {
      const isComparison =
        outer.nodeType === "Compare" ||
        (outer.nodeType === "Call" && /assert/.test(writtenName(outer.func) ?? ""));
      return isComparison && tree.textOf(tree.span(outer)).includes(known ?? name);
    });
  const hazard = (isLoaded: boolean, module = ""): Hazard | undefined =>
    isPinned
      ? { id: "pinned" }
      : hazardOfPythonImport(registry, tree, constant.file, { isLoaded, module });
  if (known !== undefined) return { use: use(known), hazard: hazard(true) };

  const isTaken = [...bindingsByScopeOf(tree).values()].some((scope) => scope.has(name));
  if (isTaken || tree.nodes("Name").some(({ id }) => id === name)) return undefined;
  const sibling = earlier.findLast(
    (each) =>
      each.nodeType === "ImportFrom" &&
      registry.resolve(tree.file, moduleOf(each)) === constant.file,
  );
  const module =
    sibling?.nodeType === "ImportFrom"
      ? moduleOf(sibling)
      : moduleName(registry, tree.file, constant.file);
  const at = sibling ? afterLine(tree, sibling) : importPlace(tree);
  if (module === undefined || at > start) return undefined;
  return {
    use: use(name),
    wanted: { module, name, at },
    hazard: hazard(sibling !== undefined, module),
  };
}

/** The plans' edits, in order, with one statement for each module. */
export function carryOutInPython({ text }: PythonTree, plans: readonly PythonPlan[]): Edit[] {
  const byModule = groupBy(
    plans.flatMap(({ wanted }) => wanted ?? []),
    ({ module }) => module,
  );
  const imports = [...byModule].map(([module, wanted]) => {
    const names = [...new Set(wanted.map(({ name }) => name))].sort().join(", ");
    return insertion(
      Math.min(...wanted.map(({ at }) => at)),
      `from ${module} import ${names}${lineBreakOf(text)}`,
    );
  });
  return [...imports, ...plans.map(({ use }) => use)].sort((a, b) => a.start - b.start);
}

/** The way to the string from its module. Undefined where the name may hold something else. */
function membersOf(registry: Registry, constant: Constant): string[] | undefined {
  const tree = registry.pythonTree(constant.file);
  const node = tree?.nodes("Constant").find((each) => contains(tree.span(each), constant));
  if (!tree || !node) return undefined;
  const members = constant.name.split(".");
  if (bindingsOf(tree, node, members.at(-1)).length !== 1) return undefined;
  const owner = ancestorsOf(node).find((each) => each.nodeType === "ClassDef");
  if (!owner || owner.bases.length + owner.decorator_list.length + owner.keywords.length === 0)
    return members;
  // Any other base or decorator may turn the attribute into a field.
  return owner.bases.some((base) => writtenName(base)?.endsWith("Enum"))
    ? [...members, "value"]
    : undefined;
}

/** In a pattern a name captures, in a type it is no literal, and `f"{NAME=}"` shows it. */
function isReplaceable(tree: PythonTree, node: PyNode, place: Offsets): boolean {
  const isInType = (inner: PyNode): boolean => {
    const outer = parentOf(inner);
    if (outer?.nodeType === "Subscript") return /Literal$/.test(writtenName(outer.value) ?? "");
    return (
      !!outer &&
      (("annotation" in outer && outer.annotation === inner) ||
        ("returns" in outer && outer.returns === inner))
    );
  };
  const [around, { start, end }] = [ancestorsOf(node), tree.span(node)];
  return (
    textIn(node) === tree.textOf(place) &&
    // `in"KEY"` is two words only while there is a quote.
    !/\w/.test(tree.text.charAt(start - 1) + tree.text.charAt(end)) &&
    !/^Match(?:Value|Mapping)$|^JoinedStr$/.test(around[0]?.nodeType ?? "") &&
    !around.some(
      (each) =>
        each.nodeType === "FormattedValue" && /=\s*[}!:]/.test(tree.textOf(tree.span(each))),
    ) &&
    ![node, ...around].some(isInType)
  );
}

/** `NAME`, `alias` or `module.NAME`, by an import that has surely run. */
function nameInScope(
  registry: Registry,
  tree: PythonTree,
  use: PyNode,
  wanted: { file: string; name: string },
): string | undefined {
  for (const local of bindingsByScopeOf(tree).get(tree.module)?.keys() ?? []) {
    const [only, another] = bindingsOf(tree, use, local);
    const statement = only && parentOf(only.node);
    if (!only?.imported || another || !statement || parentOf(statement) !== tree.module) continue;
    if (tree.span(statement).end > tree.span(use).start) continue;
    for (const members of [[], [wanted.name]]) {
      const found = resolveSymbol(registry, tree.file, {
        ...only.imported,
        path: [...only.imported.path, ...members],
      });
      if (found?.file === wanted.file && found.name === wanted.name)
        return [local, ...members].join(".");
    }
  }
  return undefined;
}

/** The absolute name from the top of its package, or from further up if that is how it resolves. */
function moduleName(registry: Registry, from: string, file: string): string | undefined {
  const path = file.replace(/(?:\/__init__)?\.py$/, "");
  return foldersUpFrom(folderOf(path))
    .filter((root) => root === "" || !registry.has(fileIn(root, "__init__.py")))
    .map((root) => path.slice(root === "" ? 0 : root.length + 1).replaceAll("/", "."))
    .find((name) => /^[\w.]+$/.test(name) && registry.resolve(from, name) === file);
}

/** After the docstring and the imports that lead the file, or else after its opening comments. */
function importPlace(tree: PythonTree): number {
  const { body } = tree.module;
  const code = body.findIndex(
    (each, index) =>
      !each.nodeType.startsWith("Import") &&
      !(index === 0 && each.nodeType === "Expr" && textIn(each.value) !== undefined),
  );
  const last = body[code - 1];
  return last ? afterLine(tree, last) : (/^(?:#.*\r?\n)*/.exec(tree.text)?.[0].length ?? 0);
}

function afterLine(tree: PythonTree, statement: PyNode): number {
  const end = tree.text.indexOf("\n", tree.span(statement).end);
  return end < 0 ? Infinity : end + 1;
}
