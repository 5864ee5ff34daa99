// What a name means at a place.
import { append, remember } from "#support/collections";
import type { Reference } from "../facts/names.js";
import {
  ancestorsOf,
  assignmentIn,
  attributeChain,
  defAround,
  isDef,
  qualifiedName,
} from "./syntax.js";
import { parentOf, type Py, type PyNode, type PythonTree } from "./tree.js";

export interface PyBinding {
  name: string;
  /** The module, class, function or lambda. */
  scope: PyNode;
  /** The name that is assigned to, a parameter, an import's alias, a function or a class. */
  node: PyNode;
  value?: PyNode;
  imported?: Reference;
}

/** Each name's bindings in each scope. */
export function bindingsByScopeOf(tree: PythonTree): Map<PyNode, Map<string, PyBinding[]>> {
  return tree.memo(findBindings);
}

function findBindings(tree: PythonTree): Map<PyNode, Map<string, PyBinding[]>> {
  const scopes = new Map<PyNode, Map<string, PyBinding[]>>();
  const globals = tree.nodes("Global");
  const bind = (name: string, node: PyNode, more: Partial<PyBinding> = {}): void => {
    const own = more.scope ?? scopesAround(node)[0] ?? tree.module;
    const isGlobal = globals.some((each) => each.names.includes(name) && defAround(each) === own);
    const scope = isGlobal ? tree.module : own;
    append(
      remember(scopes, scope, () => new Map<string, PyBinding[]>()),
      name,
      { name, node, ...more, scope },
    );
  };
  for (const node of tree.nodes("Name")) {
    if (node.ctx.nodeType !== "Store") continue;
    const assignment = assignmentIn(parentOf(node));
    // An annotation alone binds nothing.
    if (assignment || parentOf(node)?.nodeType !== "AnnAssign")
      bind(node.id, node, { value: assignment?.value });
  }
  for (const node of tree.nodes("Arg")) bind(node.arg, node, { scope: ancestorsOf(node)[1] });
  for (const node of tree.nodes("FunctionDef", "AsyncFunctionDef", "ClassDef"))
    bind(node.name, node);
  for (const node of tree.nodes("ExceptHandler")) if (node.name) bind(node.name, node);
  for (const node of tree.nodes("Alias")) {
    const [statement, top = ""] = [parentOf(node), node.name.split(".")[0]];
    if (statement?.nodeType === "ImportFrom")
      bind(node.asname ?? node.name, node, {
        imported: { from: moduleOf(statement), path: [node.name] },
      });
    else
      bind(node.asname ?? top, node, {
        imported: { from: node.asname ? node.name : top, path: [] },
      });
  }
  return scopes;
}

/** With a dot for each level of a relative import. */
export function moduleOf({ level = 0, module }: Py<"ImportFrom">): string {
  return ".".repeat(level) + (module ?? "");
}

/** A class's names are seen only in its own body, not in its methods. */
function scopesAround(node: PyNode): PyNode[] {
  const scopes: PyNode[] = [];
  for (
    let [inner, outer] = [node, parentOf(node)];
    outer;
    [inner, outer] = [outer, parentOf(outer)]
  ) {
    const isClass = outer.nodeType === "ClassDef" && scopes.length === 0;
    const isInBody =
      (isDef(outer) || isClass) && "body" in outer && (outer.body as PyNode[]).includes(inner);
    if (isInBody || outer.nodeType === "Module" || outer.nodeType === "Lambda") scopes.push(outer);
  }
  return scopes;
}

export function bindingsOf(
  tree: PythonTree,
  node: PyNode,
  name = node.nodeType === "Name" ? node.id : "",
): readonly PyBinding[] {
  const scopes = bindingsByScopeOf(tree);
  for (const scope of name === "" ? [] : scopesAround(node)) {
    const bindings = scopes.get(scope)?.get(name);
    if (bindings) return bindings;
  }
  return [];
}

/** An expression or, if it is a name that is assigned once, what that is given. */
export function assignedValue(tree: PythonTree, node: PyNode, steps = 0): PyNode {
  const [only, another] = bindingsOf(tree, node);
  return only?.value && !another && steps < 8 ? assignedValue(tree, only.value, steps + 1) : node;
}

/** What a name or a chain of attributes refers to. A class stands for its instances too. */
export function pyReferenceOf(tree: PythonTree, node: PyNode): Reference | undefined {
  const { root, path } = attributeChain(node);
  if (root.nodeType !== "Name") return undefined;
  const bindings = bindingsOf(tree, root);
  const binding = bindings.find(({ imported }) => imported) ?? bindings[0];
  if (binding?.imported) return { ...binding.imported, path: [...binding.imported.path, ...path] };
  if (binding?.scope.nodeType === "Module") return { path: [root.id, ...path] };
  if (binding?.scope.nodeType === "ClassDef")
    return { path: [...qualifiedName(binding.scope).split("."), root.id, ...path] };
  const owner = /^(?:self|cls)$/.test(root.id)
    ? ancestorsOf(root).find((each) => each.nodeType === "ClassDef")
    : undefined;
  if (owner) return { path: [...qualifiedName(owner).split("."), ...path] };
  const star = binding
    ? undefined
    : tree.nodes("ImportFrom").findLast(({ names }) => names[0]?.name === "*");
  return star && { from: moduleOf(star), path: [root.id, ...path] };
}

/** `os.environ.get` for whatever leads to that, through imports and aliases. A built-in is its own name. */
export function importedName(tree: PythonTree, node: PyNode): string {
  const { root, path } = attributeChain(node);
  const value = assignedValue(tree, root);
  if (value !== root)
    return /^(?:Name|Attribute)$/.test(value.nodeType)
      ? joined(plainImport(tree, value), path)
      : "";
  return plainImport(tree, node);
}

function plainImport(tree: PythonTree, node: PyNode): string {
  const { root, path } = attributeChain(node);
  if (root.nodeType !== "Name") return "";
  const bindings = bindingsOf(tree, root);
  const imported = bindings.find((each) => each.imported)?.imported;
  if (imported) return joined(imported.from ?? "", [...imported.path, ...path]);
  // These are no built-ins, so `from os import *` has brought them.
  return bindings.length > 0
    ? ""
    : joined(/^(?:environ|getenv)$/.test(root.id) ? `os.${root.id}` : root.id, path);
}

function joined(first: string, rest: readonly string[]): string {
  return first === "" ? "" : [first, ...rest].join(".");
}
