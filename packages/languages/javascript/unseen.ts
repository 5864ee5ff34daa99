// Tells a computed key that may read anything from one that only moves a variable about.
import { type FunctionNode, keyName, unwrap, withWrappers } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

/**
 * Whether a key's value is only stored under the same name, as in `saved[name] = env[name]`. Whoever
 * takes it from there has to name it.
 */
export function isCopied(tree: ScriptTree, key: Node): boolean {
  const name = tree.textOf(unwrap(key));
  const isName = (node: Node | null | undefined): boolean =>
    !!node && tree.textOf(unwrap(node)) === name;
  const stores = (node: Node): boolean => {
    if (node.type === "AssignmentExpression")
      return (
        node.left.type === "MemberExpression" && node.left.computed && isName(node.left.property)
      );
    if (node.type === "Property") return node.computed && isName(node.key);
    if (node.type === "ArrayExpression")
      return node.elements.length === 2 && isName(node.elements[0]);
    if (node.type === "UnaryExpression") return node.operator === "delete";
    if (node.type !== "CallExpression") return false;
    const { callee, arguments: given } = node;
    return given.length === 2 && isName(given[0]) && /\.set$/.test(tree.textOf(callee));
  };
  let scope = withWrappers(key);
  while (scope.parent && !isScope(scope)) scope = scope.parent;
  return scope.type !== "Program" && [...tree.descendants(scope)].some(stores);
}

function isScope({ type }: Node): boolean {
  return /^For\w*Statement$|Function/.test(type);
}

/** Whether a function is the `get` of a proxy's handler, whose second parameter is any name. */
export function isProxyTrap(tree: ScriptTree, { parent, params }: FunctionNode): boolean {
  const isGetter = parent?.type === "Property" && keyName(parent) === "get" && params.length > 1;
  return isGetter && tree.identifiers("Proxy").length > 0;
}
