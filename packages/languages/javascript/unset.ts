// What the code around a read does if the key is unset.
import { bindingOf, usesOf } from "./scope.js";
import {
  closest,
  defaultOf,
  dottedName,
  isConditional,
  isFunction,
  withWrappers,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";
import type { Access } from "./types.js";

export function whenUnset(
  tree: ScriptTree,
  read: Node,
): Pick<Access, "optional" | "default" | "throws"> {
  const { parent } = read;
  const holder = parent?.type === "VariableDeclarator" ? parent.id : read;
  return { ...optionality(read), ...throwsWithout(tree, holder) };
}

/** Looks for `if (!value) throw`, of a read or of the variable that is declared with this name. */
export function throwsWithout(tree: ScriptTree, value: Node): Pick<Access, "throws"> {
  const binding = bindingOf(tree, value);
  for (const use of binding ? usesOf(tree, binding) : [value]) {
    let test = withWrappers(use).parent;
    if (test?.type !== "UnaryExpression" || test.operator !== "!") continue;
    while (test.parent?.type === "LogicalExpression" && test.parent.operator === "||")
      test = test.parent;
    const guard = test.parent;
    if (guard?.type !== "IfStatement" || !stops(guard.consequent)) continue;
    return { throws: closest(guard, isFunction) || isConditional(guard) ? "later" : "onLoad" };
  }
  return {};
}

function stops(node: Node): boolean {
  if (node.type === "BlockStatement") return node.body.some(stops);
  const call = node.type === "ExpressionStatement" ? node.expression : undefined;
  return (
    node.type === "ThrowStatement" ||
    (call?.type === "CallExpression" && dottedName(call.callee) === "process.exit")
  );
}

function optionality(read: Node): Pick<Access, "optional" | "default"> {
  let node = read;
  let isChained = false;
  // Through conversions such as `Number(...)` and `?.trim()`.
  while (node.parent && /^(?:Call|Member|Chain)Expression$/.test(node.parent.type)) {
    node = node.parent;
    isChained ||= "optional" in node && node.optional === true;
  }
  const { parent } = node;
  if (parent?.type === "LogicalExpression" && parent.operator !== "&&" && parent.left === node) {
    // In a test, the other side is no value for this key.
    const isTest = /^(?:If|Unary)|^Conditional/.test(parent.parent?.type ?? "");
    return { optional: true, default: isTest ? undefined : defaultOf(parent.right) };
  }
  const isTested = /^(?:(?:Logical|Conditional|Binary|Unary)Expression|IfStatement)$/.test(
    parent?.type ?? "",
  );
  return isChained || isTested ? { optional: true } : {};
}
