// A fixture that another file exports goes by any name, so only its uses show that it is one.
import { isTestPath } from "#sources/test-paths";
import { bindingOf, usesOf } from "./scope.js";
import { calleeName, closest, isFunction, memberName, stringOf, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

export function isUsedAsTester(tree: ScriptTree, name: Node): boolean {
  const binding = isTestPath(tree.file) ? bindingOf(tree, name) : undefined;
  if (!binding) return false;
  return usesOf(tree, binding).some((use) => isTitledCall(tree, use) || isSkipOf(use));
}

/** Whether this is called with a title and a function, at the top of a test file or in a suite. */
export function isTitledCall(tree: ScriptTree, callee: Node): boolean {
  const call = callee.parent;
  if (call?.type !== "CallExpression" || call.callee !== callee || !isTestPath(tree.file)) {
    return false;
  }
  const [title, ...rest] = call.arguments.map(unwrap);
  if (call.parent?.type !== "ExpressionStatement" || !rest.some(isFunction)) return false;
  const around = closest(call, isFunction);
  const suite = around?.parent?.type === "CallExpression" ? calleeName(around.parent) : undefined;
  return stringOf(title) !== undefined && (!around || /^(?:describe|suite)$/.test(suite ?? ""));
}

/** `fixture.skip` as one of two choices, or `fixture.skip(condition, "reason")`. */
function isSkipOf({ parent }: Node): boolean {
  if (parent?.type !== "MemberExpression" || memberName(parent) !== "skip") return false;
  const outer = parent.parent;
  if (outer?.type === "ConditionalExpression") return outer.test !== parent;
  return outer?.type === "CallExpression" && stringOf(outer.arguments[1]) !== undefined;
}
