import type { Offsets } from "#support/offsets";
import type { Node, NodeOf } from "./tree.js";

export type FunctionNode = Extract<Node, { params: unknown; generator: boolean }>;
export type ClassNode = Extract<Node, { superClass: unknown }>;
export type Call = NodeOf<"CallExpression">;
export type Member = NodeOf<"MemberExpression">;
export type Property = NodeOf<"Property">;

const TRANSPARENT = new Set([
  "ChainExpression",
  "ParenthesizedExpression",
  "TSAsExpression",
  "TSInstantiationExpression",
  "TSNonNullExpression",
  "TSSatisfiesExpression",
  "TSTypeAssertion",
]);

/** An expression without the casts and the like that do not change its value. */
export function unwrap(node: Node): Node {
  let inner = node;
  while (TRANSPARENT.has(inner.type)) inner = (inner as { expression: Node }).expression;
  return inner;
}

/** The reverse of `unwrap`: the outermost expression that has this one's value. */
export function withWrappers(node: Node): Node {
  let outer = node;
  while (outer.parent && TRANSPARENT.has(outer.parent.type)) outer = outer.parent;
  return outer;
}

export function isFunction(node: Node): node is FunctionNode {
  return (
    node.type === "ArrowFunctionExpression" ||
    node.type === "FunctionDeclaration" ||
    node.type === "FunctionExpression"
  );
}

export function isClass(node: Node): node is ClassNode {
  return node.type === "ClassDeclaration" || node.type === "ClassExpression";
}

/** The nearest node above this one that passes the test. */
export function closest<T extends Node>(
  node: Node,
  test: (node: Node) => node is T,
): T | undefined {
  for (let outer = node.parent; outer; outer = outer.parent) if (test(outer)) return outer;
  return undefined;
}

/** The value of a string literal, or of a template with no expressions. */
export function stringOf(node: Node | null | undefined): string | undefined {
  const inner = node && unwrap(node);
  if (inner?.type === "Literal") return typeof inner.value === "string" ? inner.value : undefined;
  if (inner?.type !== "TemplateLiteral" || inner.expressions.length > 0) return undefined;
  return inner.quasis[0]?.value.cooked ?? undefined;
}

/** The name after the dot, or in the brackets if that is a string. */
export function memberName({ property, computed }: Member): string | undefined {
  return computed ? stringOf(property) : nameOf(property);
}

/** The name of a property, method or field, unless it is computed from more than a string. */
export function keyName({ key, computed }: { key: Node; computed: boolean }): string | undefined {
  return computed ? stringOf(key) : nameOf(key);
}

/** A name that is written as an identifier, a private name or a string. */
export function nameOf(node: Node): string | undefined {
  if (node.type === "Identifier") return node.name;
  return node.type === "PrivateIdentifier" ? `#${node.name}` : stringOf(node);
}

/** Splits `a.b.c` into the node `a` and the names `b`, `c`. */
export function memberChain(node: Node): { root: Node; path: string[] } {
  const path: string[] = [];
  let root = unwrap(node);
  while (root.type === "MemberExpression") {
    const name = memberName(root);
    if (name === undefined) break;
    path.unshift(name);
    root = unwrap(root.object);
  }
  return { root, path };
}

/** `a.b.c` as text, if it starts with a plain name. Scope is not consulted. */
export function dottedName(node: Node): string | undefined {
  const { root, path } = memberChain(node);
  return root.type === "Identifier" ? [root.name, ...path].join(".") : undefined;
}

/** The last name in a call's callee: `get` in `this.config.get()`. */
export function calleeName(call: { callee: Node }): string | undefined {
  const callee = unwrap(call.callee);
  if (callee.type === "MemberExpression") return memberName(callee);
  return callee.type === "Identifier" ? callee.name : undefined;
}

/** The value of an object literal's property. */
export function propertyValue(object: Node | undefined, name: string): Node | undefined {
  const inner = object && unwrap(object);
  if (inner?.type !== "ObjectExpression") return undefined;
  const property = inner.properties.findLast((p) => p.type === "Property" && keyName(p) === name);
  return property?.type === "Property" ? property.value : undefined;
}

/** `"use strict"` and its kin. */
export function isDirective(node: Node): boolean {
  return "directive" in node && typeof node.directive === "string";
}

/** What `import a = require("b")` loads. */
export function requiredBy({
  moduleReference,
}: NodeOf<"TSImportEqualsDeclaration">): string | undefined {
  return moduleReference.type === "TSExternalModuleReference"
    ? stringOf(moduleReference.expression)
    : undefined;
}

/** Whether a node may be passed over when the code around it runs. */
export function isConditional(node: Node): boolean {
  for (let inner = node; inner.parent; inner = inner.parent) {
    const { parent } = inner;
    if (parent.type === "LogicalExpression" && parent.right === inner) return true;
    const branches =
      /^(?:If|For\w*|While)Statement$|^(?:ConditionalExpression|SwitchCase|CatchClause)$/;
    if (branches.test(parent.type) && !("test" in parent && parent.test === inner)) return true;
  }
  return false;
}

/** Where a plain string, number or boolean is written, if that text is its value. */
export function literalOffsets(expression: Node): Offsets | undefined {
  const node = unwrap(expression);
  const text = stringOf(node);
  const { start, end } = node;
  if (text !== undefined) {
    return text.length === end - start - 2 ? { start: start + 1, end: end - 1 } : undefined;
  }
  const isPlain = node.type === "Literal" && /^(?:number|boolean)$/.test(typeof node.value);
  return isPlain ? { start, end } : undefined;
}

/** How a default is recorded. `undefined` and `null` are none. */
export function defaultOf(expression: Node | undefined): Offsets | "computed" | undefined {
  const node = expression && unwrap(expression);
  const isNone =
    node?.type === "Literal"
      ? node.value === null
      : node?.type === "Identifier" && node.name === "undefined";
  return node && !isNone ? (literalOffsets(node) ?? "computed") : undefined;
}
