// Tells a computed key that may read anything from one that only moves a variable about.
import { calleeName, type FunctionNode, keyName, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

/**
 * Whether a key's value is only stored under the same name, as in `saved[name] = env[name]`. Whoever
 * takes it from there has to name it.
 */
export function isCopied(tree: ScriptTree, key: Node): boolean {
  let scope = key;
  while (scope.parent && !isScope(scope)) scope = scope.parent;
  return scope.type !== "Program" && tree.memo(namesStoredIn, scope).has(tree.textOf(unwrap(key)));
}

function namesStoredIn(tree: ScriptTree, scope: Node): Set<string> {
  const names = new Set<string>();
  for (const node of tree.descendants(scope)) {
    const name = nameStoredBy(node);
    if (name) names.add(tree.textOf(unwrap(name)));
  }
  return names;
}

/** The computed name under which a node puts something, or takes it away. */
function nameStoredBy(node: Node): Node | null | undefined {
  switch (node.type) {
    case "AssignmentExpression":
      return computedName(node.left);
    case "UnaryExpression":
      return node.operator === "delete" ? computedName(node.argument) : undefined;
    case "Property":
      return node.computed ? node.key : undefined;
    case "ArrayExpression":
      return node.elements.length === 2 ? node.elements[0] : undefined;
    case "CallExpression":
      return calleeName(node) === "set" ? node.arguments[0] : undefined;
    default:
      return undefined;
  }
}

function computedName(target: Node): Node | undefined {
  return target.type === "MemberExpression" && target.computed ? target.property : undefined;
}

function isScope({ type }: Node): boolean {
  return /^For\w*Statement$|Function/.test(type);
}

/** Whether a function is the `get` of a proxy's handler, whose second parameter is any name. */
export function isProxyTrap(tree: ScriptTree, { parent, params }: FunctionNode): boolean {
  const isGetter = parent?.type === "Property" && keyName(parent) === "get" && params.length > 1;
  return isGetter && tree.identifiers("Proxy").length > 0;
}
