// What code does to an object or a list after it is declared.
import {
  type ConfigValue,
  fieldOf,
  NOT_KNOWN,
  overlaid,
  tableValue,
} from "../../facts/config-values.js";
import { type Binding, initialValue, usesOf } from "../scope.js";
import { calleeName, dottedName, memberChain, unwrap, withWrappers } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";

const CHANGES_LIST = /^(?:push|unshift|splice|pop|shift)$/;

/** A variable's first value, with each part that is written to later made unknown. */
export function afterChanges(tree: ScriptTree, binding: Binding, first: ConfigValue): ConfigValue {
  // An empty one is there to be filled, which any function that is given it may do.
  const isEmpty =
    first.kind === "list"
      ? first.items.length === 0
      : first.kind === "table" && first.fields.size === 0;
  const written = initialValue(binding);
  if (isEmpty && written && /^(?:Array|Object)Expression$/.test(unwrap(written).type))
    return NOT_KNOWN;
  return usesOf(tree, binding).reduce((value, use) => {
    const path = changedPath(use);
    return path ? withoutPart(value, path) : value;
  }, first);
}

export function withoutPart(value: ConfigValue, [name, ...rest]: readonly string[]): ConfigValue {
  if (name === undefined || value.kind === "list") return NOT_KNOWN;
  return overlaid(value, tableValue({ [name]: withoutPart(fieldOf(value, name), rest) }));
}

/** The properties that lead from a use of a variable to what is changed there, if anything is. */
function changedPath(use: Node): string[] | undefined {
  let outer = withWrappers(use);
  while (outer.parent?.type === "MemberExpression" && outer.parent.object === outer)
    outer = withWrappers(outer.parent);
  const { parent } = outer;
  const { root, path } = memberChain(outer);
  const reached = root === use ? path : [];
  if (parent?.type === "AssignmentExpression") return parent.left === outer ? reached : undefined;
  if (parent?.type === "UnaryExpression") return parent.operator === "delete" ? reached : undefined;
  if (parent?.type !== "CallExpression") return undefined;
  if (parent.callee === outer)
    return CHANGES_LIST.test(calleeName(parent) ?? "") ? reached.slice(0, -1) : undefined;
  return dottedName(parent.callee) === "Object.assign" && parent.arguments[0] === outer
    ? reached
    : undefined;
}
