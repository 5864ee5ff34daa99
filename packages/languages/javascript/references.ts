import type { Reference } from "../facts/names.js";
import { type Binding, bindingOf, initialValue, isGlobal, lookUp } from "./scope.js";
import {
  closest,
  dottedName,
  isClass,
  keyName,
  memberChain,
  nameOf,
  requiredBy,
  stringOf,
  unwrap,
  withWrappers,
} from "./syntax.js";
import type { Node, NodeOf, ScriptTree } from "./tree.js";

const MAX_STEPS = 8;

/** What an expression such as `Names.level`, `this.get` or `require("x").y` refers to. */
export function referenceOf(tree: ScriptTree, node: Node, steps = 0): Reference | undefined {
  if (steps > MAX_STEPS) return undefined;
  const { root, path } = memberChain(node);
  if (root.type === "ThisExpression" || root.type === "Super") {
    const field = path.length > 1 ? fieldReference(tree, root, path[0], steps) : undefined;
    return field ? extend(field, path.slice(1)) : extend(ownerOf(tree, root), path);
  }
  if (root.type === "NewExpression") return extend(referenceOf(tree, root.callee, steps + 1), path);
  const from = loadedSpecifier(tree, root);
  if (from !== undefined) return { from, path };
  const binding = bindingOf(tree, root);
  if (binding) return extend(bindingReference(tree, binding, steps), path);
  const exported = commonJsExport(tree, node);
  return exported?.length ? { path: exported } : undefined;
}

/** The specifier of `require("x")` or `await import("x")`. */
export function loadedSpecifier(tree: ScriptTree, node: Node): string | undefined {
  const inner = node.type === "AwaitExpression" ? unwrap(node.argument) : node;
  if (inner.type === "ImportExpression") return stringOf(inner.source);
  const isRequire = inner.type === "CallExpression" && dottedName(inner.callee) === "require";
  if (!isRequire) return undefined;
  // An ES module gets its `require` from `createRequire`; a parameter is someone else's.
  const isParameter = lookUp(tree, "require", inner)?.parameter !== undefined;
  return isParameter ? undefined : stringOf(inner.arguments[0]);
}

/** The names after `exports` or `module.exports`. */
export function commonJsExport(tree: ScriptTree, node: Node): string[] | undefined {
  const { root, path } = memberChain(node);
  if (isGlobal(tree, root, "exports")) return path;
  return path[0] === "exports" && isGlobal(tree, root, "module") ? path.slice(1) : undefined;
}

/** The last `module.exports = ...`. */
export function moduleExports(tree: ScriptTree): NodeOf<"AssignmentExpression"> | undefined {
  return tree
    .nodes("AssignmentExpression")
    .findLast(({ left }) => left.type !== "Identifier" && commonJsExport(tree, left)?.length === 0);
}

/** The dotted name under which a value is declared: `Names.level`, `Config.get`, `default`. */
export function declaredPath(tree: ScriptTree, node: Node): string[] | undefined {
  if (/Declaration$/.test(node.type) && "id" in node && node.id) {
    return namePath(tree, node.id);
  }
  const value = withWrappers(node);
  const { parent } = value;
  switch (parent?.type) {
    case "VariableDeclarator":
      return parent.init === value ? namePath(tree, parent.id) : undefined;
    case "ExportDefaultDeclaration":
    case "TSExportAssignment":
      return ["default"];
    case "Property":
      return parent.value === value ? memberPath(tree, parent.parent, keyName(parent)) : undefined;
    case "MethodDefinition":
    case "PropertyDefinition":
      return memberPath(tree, parent.parent?.parent, keyName(parent));
    case "TSEnumMember":
      return memberPath(tree, parent.parent?.parent, nameOf(parent.id));
    case "CallExpression":
      return dottedName(parent.callee) === "Object.freeze" ? declaredPath(tree, parent) : undefined;
    case "AssignmentExpression":
      return parent.right === value ? assignedPath(tree, parent.left, value) : undefined;
    default:
      return undefined;
  }
}

/** A name inside a function carries its offset, which keeps it apart from others. */
export function isModuleLevel(path: readonly string[]): boolean {
  return path[0]?.includes("@") === false;
}

function assignedPath(tree: ScriptTree, target: Node, value: Node): string[] | undefined {
  const exported = commonJsExport(tree, target);
  if (!exported) return undefined;
  return exported.length > 0 || unwrap(value).type === "ObjectExpression" ? exported : ["default"];
}

function memberPath(tree: ScriptTree, owner?: Node | null, name?: string): string[] | undefined {
  const path = owner && name !== undefined ? declaredPath(tree, owner) : undefined;
  return path && [...path, name ?? ""];
}

function namePath(tree: ScriptTree, id: Node): string[] | undefined {
  const binding = bindingOf(tree, id);
  return binding && bindingPath(tree, binding);
}

function bindingPath(tree: ScriptTree, { identifier, scope }: Binding): string[] {
  if (scope.type === "Program") return [identifier.name];
  const inNamespace =
    scope.type === "TSModuleBlock" && memberPath(tree, scope.parent, identifier.name);
  return inNamespace || [`${identifier.name}@${identifier.start}`];
}

function bindingReference(
  tree: ScriptTree,
  binding: Binding,
  steps: number,
): Reference | undefined {
  const { declaration } = binding;
  const from = stringOf((declaration.parent as { source?: Node } | null)?.source);
  if (from !== undefined && declaration.type.startsWith("Import")) {
    if (declaration.type === "ImportNamespaceSpecifier") return { from, path: [] };
    const name = declaration.type === "ImportSpecifier" ? nameOf(declaration.imported) : "default";
    return { from, path: [name ?? ""] };
  }
  if (declaration.type === "TSImportEqualsDeclaration") {
    const loaded = requiredBy(declaration);
    return loaded === undefined ? undefined : { from: loaded, path: [] };
  }
  if (binding.parameter !== undefined) return typeReference(tree, binding.identifier, steps);
  if (declaration.type === "VariableDeclarator" && declaration.init && binding.path) {
    const target = referenceOf(tree, declaration.init, steps + 1);
    if (target) return extend(target, binding.path);
  }
  const isNamed = declaration.type !== "VariableDeclarator" || initialValue(binding);
  return isNamed
    ? { path: bindingPath(tree, binding) }
    : typeReference(tree, binding.identifier, steps);
}

/** The class that a type annotation names. */
function typeReference(tree: ScriptTree, node: Node, steps: number): Reference | undefined {
  const type = (node as { typeAnnotation?: { typeAnnotation: Node } | null }).typeAnnotation;
  const annotation = type?.typeAnnotation;
  return annotation?.type === "TSTypeReference"
    ? referenceOf(tree, annotation.typeName, steps + 1)
    : undefined;
}

/** The same as `referenceOf`, but `this.name` is what that field holds. */
export function heldReference(tree: ScriptTree, node: Node): Reference | undefined {
  const { root, path } = memberChain(node);
  const isField = root.type === "ThisExpression" && path.length === 1;
  return isField ? fieldReference(tree, root, path[0], 0) : referenceOf(tree, node);
}

/** What `this.name` holds, going by its field or its constructor's parameter property. */
function fieldReference(
  tree: ScriptTree,
  node: Node,
  name: string | undefined,
  steps: number,
): Reference | undefined {
  for (const member of closest(node, isClass)?.body.body ?? []) {
    if (member.type === "PropertyDefinition" && keyName(member) === name) {
      const value = member.value && referenceOf(tree, member.value, steps + 1);
      return value ?? typeReference(tree, member, steps);
    }
    if (member.type !== "MethodDefinition" || member.kind !== "constructor") continue;
    for (const declared of member.value.params) {
      const parameter = declared.type === "TSParameterProperty" ? declared.parameter : declared;
      if (nameOf(parameter) === name) return typeReference(tree, parameter, steps);
    }
  }
  return undefined;
}

/** The class or object that `this` or `super` means. */
function ownerOf(tree: ScriptTree, node: Node): Reference | undefined {
  const holder = closest(
    node,
    (outer): outer is Node =>
      isClass(outer) || (outer.type === "FunctionExpression" && outer.parent?.type === "Property"),
  );
  if (holder && isClass(holder) && node.type === "Super") {
    return holder.superClass ? referenceOf(tree, holder.superClass) : undefined;
  }
  const owner = holder && (isClass(holder) ? holder : holder.parent?.parent);
  const path = owner ? declaredPath(tree, owner) : undefined;
  return path && { path };
}

function extend(base: Reference | undefined, path: readonly string[]): Reference | undefined {
  return base && { ...base, path: [...base.path, ...path] };
}
