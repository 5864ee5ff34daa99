import { contains } from "#support/offsets";
import { type Binding, initialValue, isConst, usesOf } from "../scope.js";
import { closest, isFunction, memberName, unwrap, withWrappers } from "../syntax.js";
import { testCallAround } from "../test-calls.js";
import type { Node, ScriptTree } from "../tree.js";
import { type Branch, branchesAround } from "./branches.js";

const MUTATORS = /^(?:push|unshift|pop|shift|splice|add|set|delete|clear)$/;

/** The uses of a variable that may make it hold something other than what it starts as. */
export function changesOf(tree: ScriptTree, binding: Binding): Node[] {
  const value = initialValue(binding);
  const isContainer =
    value !== undefined && /^(?:Array|Object|New)Expression$/.test(unwrap(value).type);
  if (isConst(binding) && !isContainer) return [];
  return usesOf(tree, binding).filter(isWritten);
}

/**
 * The one assignment that completes a variable's declaration: `let key; before(() => (key = x))`,
 * or `let skip = false; if (x) skip = true`.
 */
export function completionOf(
  tree: ScriptTree,
  binding: Binding,
  [use, second]: readonly Node[],
): { value: Node; branches: Branch[] } | undefined {
  const { declaration } = binding;
  const assignment = second ? undefined : use?.parent;
  if (assignment?.type !== "AssignmentExpression" || assignment.operator !== "=") return undefined;
  if (declaration.type !== "VariableDeclarator" || declaration.id.type !== "Identifier")
    return undefined;
  const around = closest(
    assignment,
    (node): node is Node => isFunction(node) || /^(?:For|While|DoWhile|Try)/.test(node.type),
  );
  if (around && !contains(around, declaration)) {
    const hook = isFunction(around) ? testCallAround(tree, around) : undefined;
    if (!hook || !tree.textOf(hook.node.callee).includes("before")) return undefined;
  }
  // A use before the assignment, or in it, would see the first value.
  const seesFirst = (other: Node): boolean =>
    other !== use &&
    other.start < assignment.end &&
    closest(other, isFunction) === closest(assignment, isFunction);
  if (usesOf(tree, binding).some(seesFirst)) return undefined;
  const branches = branchesAround(assignment).filter(({ test }) => test.start > declaration.start);
  return { value: assignment.right, branches };
}

function isWritten(use: Node): boolean {
  const node = withWrappers(use);
  const { parent } = node;
  switch (parent?.type) {
    case "AssignmentExpression":
    case "AssignmentPattern":
    case "ForInStatement":
    case "ForOfStatement":
      return parent.left === node;
    case "UpdateExpression":
    case "ArrayPattern":
      return true;
    case "Property":
      return parent.parent?.type === "ObjectPattern" && parent.value === node;
    case "MemberExpression":
      return (
        parent.object === node && (MUTATORS.test(memberName(parent) ?? "") || isWritten(parent))
      );
    default:
      return false;
  }
}
