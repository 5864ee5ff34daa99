// Scopes are worked out only for the names that are asked about, which in most files are few.
import { groupBy } from "#support/collections";
import {
  closest,
  type FunctionNode,
  isFunction,
  keyName,
  memberName,
  propertyValue,
  unwrap,
} from "./syntax.js";
import type { Identifier, Node, ScriptTree } from "./tree.js";

export interface Binding {
  /** The name where it is declared. */
  identifier: Identifier;
  /** A declarator, import specifier, class, enum or catch clause; for a parameter, its function. */
  declaration: Node;
  /** For a parameter: its place in the list. */
  parameter?: number;
  /** The properties that destructuring takes to reach it; undefined if they are not plain names. */
  path: string[] | undefined;
  scope: Node;
}

/** The declaration that a name at this place means; undefined for a global. */
export function lookUp(tree: ScriptTree, name: string, from: Node): Binding | undefined {
  const byScope = tree.memo(bindingsByScope, name);
  for (let outer = byScope.size > 0 ? from : undefined; outer; outer = outer.parent ?? undefined) {
    const [binding] = byScope.get(outer) ?? [];
    if (binding) return binding;
  }
  return undefined;
}

// A bundle has thousands of variables of one name, so neither a use nor a binding is searched for.
function bindingsByScope(tree: ScriptTree, name: string): Map<Node, Binding[]> {
  return groupBy(bindingsNamed(tree, name), ({ scope }) => scope);
}

function usesByBinding(tree: ScriptTree, name: string): Map<Binding | undefined, Identifier[]> {
  return groupBy(tree.identifiers(name).filter(isVariable), (use) => bindingOf(tree, use));
}

export function bindingOf(tree: ScriptTree, node: Node): Binding | undefined {
  return node.type === "Identifier" ? lookUp(tree, node.name, node) : undefined;
}

/** Whether a node is this name and nothing in the file declares it. */
export function isGlobal(tree: ScriptTree, node: Node, name: string): boolean {
  return node.type === "Identifier" && node.name === name && !lookUp(tree, name, node);
}

/** Every use of a binding, assignments to it included. */
export function usesOf(tree: ScriptTree, binding: Binding): Identifier[] {
  const uses = tree.memo(usesByBinding, binding.identifier.name).get(binding) ?? [];
  return uses.filter((use) => use !== binding.identifier);
}

/** What a variable starts as, if it is declared by a plain name. */
export function initialValue(binding: Binding | undefined): Node | undefined {
  if (binding?.declaration.type !== "VariableDeclarator" || binding.path?.length !== 0) {
    return undefined;
  }
  return binding.declaration.init ?? undefined;
}

/** An expression without casts or, if it is a variable's name, what that starts as. */
export function valueBehind(tree: ScriptTree, node: Node): Node {
  return unwrap(initialValue(bindingOf(tree, node)) ?? node);
}

/** The same through any number of names, and the properties of objects that are written out. */
export function writtenValue(tree: ScriptTree, expression: Node, steps = 0): Node {
  const node = unwrap(expression);
  if (steps > 8) return node;
  const name = node.type === "MemberExpression" ? memberName(node) : undefined;
  const next =
    node.type === "MemberExpression" && name !== undefined
      ? propertyValue(writtenValue(tree, node.object, steps + 1), name)
      : initialValue(bindingOf(tree, node));
  return next ? writtenValue(tree, next, steps + 1) : node;
}

export function isConst(binding: Binding | undefined): boolean {
  const statement = binding?.declaration.parent;
  return statement?.type === "VariableDeclaration" && statement.kind === "const";
}

/** The function that a name is declared as, or starts as. */
export function functionOf(binding: Binding | undefined): FunctionNode | undefined {
  if (!binding || binding.parameter !== undefined) return undefined;
  const value = initialValue(binding) ?? binding.declaration;
  return isFunction(value) ? value : undefined;
}

/** Whether an identifier names a variable, not a property or a label. */
export function isVariable(node: Identifier): boolean {
  const parent = node.parent as Node & { key?: Node; label?: Node; computed?: boolean };
  if (parent.type === "MemberExpression") return parent.object === node || parent.computed;
  if (parent.key === node) return parent.computed === true;
  if (parent.type === "ImportSpecifier") return parent.local === node;
  if (parent.type === "ExportSpecifier") return parent.local === node;
  if (parent.type === "TSQualifiedName") return parent.left === node;
  if (parent.type === "TSEnumMember") return parent.id !== node;
  return parent.type !== "MetaProperty" && parent.label !== node;
}

export function bindingsNamed(tree: ScriptTree, name: string): readonly Binding[] {
  return tree.memo(findBindings, name);
}

function findBindings(tree: ScriptTree, name: string): Binding[] {
  return tree.identifiers(name).flatMap((identifier) => declaredBy(identifier) ?? []);
}

function declaredBy(identifier: Identifier): Binding | undefined {
  const { pattern, path } = enclosingPattern(identifier);
  const declaration = pattern.parent;
  if (!declaration) return undefined;
  const bind = (scope: Node | undefined): Binding | undefined =>
    scope && { identifier, declaration, path, scope };
  const isId = "id" in declaration && declaration.id === pattern;

  if (isFunction(declaration) && !isId) {
    const parameter = (declaration.params as Node[]).indexOf(pattern);
    return parameter < 0
      ? undefined
      : { identifier, declaration, path, scope: declaration, parameter };
  }
  if (declaration.type === "CatchClause") return bind(declaration);
  if (declaration.type.startsWith("Import") && "local" in declaration) {
    return declaration.local === pattern ? bind(closest(declaration, isBlock)) : undefined;
  }
  if (!isId) return undefined;
  switch (declaration.type) {
    case "VariableDeclarator": {
      const { kind, declare } = declaration.parent as { kind?: string; declare?: boolean };
      // `declare const process` describes the global, it does not hide it.
      return declare
        ? undefined
        : bind(closest(declaration, kind === "var" ? isVarScope : isBlock));
    }
    case "FunctionExpression":
    case "ClassExpression":
      return bind(declaration);
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "TSEnumDeclaration":
    case "TSImportEqualsDeclaration":
    case "TSModuleDeclaration":
      return bind(closest(declaration, isBlock));
    default:
      return undefined;
  }
}

/** Climbs from a name to the whole pattern that it is part of. */
function enclosingPattern(identifier: Identifier): { pattern: Node; path: string[] | undefined } {
  let pattern: Node = identifier;
  let path: string[] | undefined = [];
  for (let parent = pattern.parent; parent; pattern = parent, parent = parent.parent) {
    if (parent.type === "Property") {
      if (parent.value !== pattern || parent.parent?.type !== "ObjectPattern") break;
      const name = keyName(parent);
      path = path && name !== undefined ? [name, ...path] : undefined;
    } else if (parent.type === "ArrayPattern" || parent.type === "RestElement") path = undefined;
    else if (parent.type === "AssignmentPattern") {
      if (parent.left !== pattern) break;
    } else if (parent.type !== "ObjectPattern" && parent.type !== "TSParameterProperty") break;
  }
  return { pattern, path };
}

function isVarScope(node: Node): node is Node {
  return isFunction(node) || /^(?:Program|StaticBlock|TSModuleBlock)$/.test(node.type);
}

function isBlock(node: Node): node is Node {
  return /^(?:Block|For\w*|Switch)Statement$/.test(node.type) || isVarScope(node);
}
