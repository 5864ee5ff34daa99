// What a write to the environment, or a property of an env object, does to its key.
import type { Assignment } from "#sources/facts";
import { environmentOf } from "./environment.js";
import { bindingOf, isConst, isGlobal, valueBehind } from "./scope.js";
import { isConditional, literalOffsets, memberName, nameOf, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

/** Undefined unless `member`, such as `process.env.KEY`, is assigned to or deleted. */
export function assignmentTo(tree: ScriptTree, member: Node): Assignment | undefined {
  const { parent } = member;
  if (parent?.type === "UnaryExpression" && parent.operator === "delete") {
    return { deletes: true, ...(isConditional(parent) && { conditional: true }) };
  }
  const target = unwrap(member);
  if (parent?.type !== "AssignmentExpression" || parent.left !== member) return undefined;
  if (target.type !== "MemberExpression") return undefined;
  const guard = unsetTestAround(tree, parent, target.property);
  const { value, isDefault } = assignmentOf(tree, target.property, parent.right);
  const fills = parent.operator === "??=" || parent.operator === "||=";
  return {
    ...(value && (fills || parent.operator === "=") && { value }),
    ...((fills || isDefault || guard) && { isDefault: true }),
    ...(isConditional(guard ?? parent) && { conditional: true }),
  };
}

/** What giving this expression to a key does. */
export function assignmentOf(tree: ScriptTree, key: Node, expression?: Node): Assignment {
  const assignment: Assignment = isConditional(key) ? { conditional: true } : {};
  if (!expression) return assignment;
  let given = unwrap(expression);
  if (isGlobal(tree, given, "undefined")) return { ...assignment, deletes: true };
  if (
    given.type === "LogicalExpression" &&
    given.operator !== "&&" &&
    reads(tree, given.left, key)
  ) {
    assignment.isDefault = true;
    given = unwrap(given.right);
  }
  const value = literalOffsets(isConst(bindingOf(tree, given)) ? valueBehind(tree, given) : given);
  return value ? { ...assignment, value } : assignment;
}

/** The `if (!process.env.KEY)` whose branch holds an assignment. */
function unsetTestAround(tree: ScriptTree, assignment: Node, key: Node): Node | undefined {
  const statement = assignment.parent;
  const branch = statement?.parent?.type === "BlockStatement" ? statement.parent : statement;
  const guard = branch?.parent;
  if (guard?.type !== "IfStatement" || guard.consequent !== branch) return undefined;
  const { test } = guard;
  const isNegated = test.type === "UnaryExpression" && test.operator === "!";
  if (isNegated) return reads(tree, test.argument, key) ? guard : undefined;
  const isCompared =
    test.type === "BinaryExpression" &&
    /^===? (?:undefined|null)$/.test(`${test.operator} ${tree.textOf(test.right)}`);
  return isCompared && reads(tree, test.left, key) ? guard : undefined;
}

function reads(tree: ScriptTree, expression: Node, key: Node): boolean {
  const node = unwrap(expression);
  return (
    node.type === "MemberExpression" &&
    environmentOf(tree).has(unwrap(node.object)) &&
    (memberName(node) ?? nameOf(node.property)) === nameOf(key)
  );
}
