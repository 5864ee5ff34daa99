import { initialValue, usesOf, type Binding } from "../scope.js";
import { memberName, unwrap, withWrappers } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";

const MUTATORS = /^(?:push|unshift|pop|shift|splice|add|set|delete|clear)$/;

/** Whether a variable may come to hold something other than what it starts as. */
export function isChanged(tree: ScriptTree, binding: Binding): boolean {
  const value = initialValue(binding);
  const isContainer =
    value !== undefined && /^(?:Array|Object)Expression$/.test(unwrap(value).type);
  const { kind } = binding.declaration.parent as { kind?: string };
  if (kind === "const" && !isContainer) return false;
  return usesOf(tree, binding).some(isWritten);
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
