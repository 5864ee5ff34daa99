// What the code around a read does if the key is unset.
import type { Throws } from "#sources/facts";
import type { Access } from "../facts/script.js";
import { bindingOf, usesOf } from "./scope.js";
import { isWrittenList, stops, throwsAt } from "./startup.js";
import { calleeName, defaultOf, dottedName, memberName, unwrap, withWrappers } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

const ASSERTION = /^(?:assert(?:\.ok)?|invariant)$/;
const IS_MISSING = /^(?:===?(?:undefined|"undefined")|==null|!==?"string")$/;
const HAS_SOME = /^(?:>0|!==?0|>=1)$/;

export function whenUnset(
  tree: ScriptTree,
  read: Node,
): Pick<Access, "optional" | "default"> & Throws {
  return { ...optionality(read), ...throwsWithout(tree, read) };
}

/** Looks for `if (!value) throw` and its kin, of a read or of the variable that is declared with it. */
export function throwsWithout(tree: ScriptTree, value: Node): Throws {
  const guard = placesOfValue(tree, value)
    .map((use) => guardOf(tree, use))
    .find((each) => each !== undefined);
  return guard ? throwsAt(tree, guard) : {};
}

/** An expression or, if a variable is declared with it and keeps it, that variable's uses. */
function placesOfValue(tree: ScriptTree, value: Node): Node[] {
  const whole = trimmed(value);
  const name = whole.parent?.type === "VariableDeclarator" ? whole.parent.id : value;
  const binding = bindingOf(tree, name);
  if (!binding) return [whole];
  const uses = usesOf(tree, binding);
  const isChanged = uses.some(
    (use) => use.parent?.type === "AssignmentExpression" && use.parent.left === use,
  );
  return isChanged ? [] : uses.map(trimmed);
}

/** `value?.trim()` is missing whenever the value is. */
function trimmed(value: Node): Node {
  const node = withWrappers(value);
  const { parent } = node;
  const isTrimmed = parent?.type === "MemberExpression" && memberName(parent) === "trim";
  return isTrimmed && parent.parent ? withWrappers(parent.parent) : node;
}

function guardOf(tree: ScriptTree, use: Node): Node | undefined {
  const value =
    use.parent?.type === "UnaryExpression" && use.parent.operator === "typeof" ? use.parent : use;
  const { parent } = value;
  if (parent?.type === "CallExpression" && parent.arguments[0] === use)
    return ASSERTION.test(dottedName(parent.callee) ?? "") ? parent : undefined;
  const isMissing =
    (parent?.type === "UnaryExpression" && parent.operator === "!") ||
    IS_MISSING.test(comparisonAfter(tree, value));
  return parent && isMissing ? guardOn(tree, parent) : undefined;
}

/** The statement that fails whenever a condition holds. */
function guardOn(tree: ScriptTree, condition: Node): Node | undefined {
  const test = withWrappers(condition);
  const { parent } = test;
  if (parent?.type === "LogicalExpression")
    return parent.operator === "||" ? guardOn(tree, parent) : undefined;
  if (parent?.type === "IfStatement") return stops(tree, parent.consequent) ? parent : undefined;
  // `const missing = NAMES.filter((name) => !process.env[name])`, and then a test of its length.
  const call = parent?.type === "ArrowFunctionExpression" ? parent.parent : undefined;
  if (call?.type !== "CallExpression" || calleeName(call) !== "filter") return undefined;
  const callee = unwrap(call.callee);
  if (callee.type !== "MemberExpression" || !isWrittenList(tree, callee.object)) return undefined;
  return placesOfValue(tree, call)
    .map(({ parent: length }) => {
      if (length?.type !== "MemberExpression" || memberName(length) !== "length") return undefined;
      const isCompared = HAS_SOME.test(comparisonAfter(tree, length));
      return guardOn(tree, isCompared && length.parent ? length.parent : length);
    })
    .find((each) => each !== undefined);
}

/** `===undefined`, where that follows a value. */
function comparisonAfter(tree: ScriptTree, value: Node): string {
  const { parent } = value;
  if (parent?.type !== "BinaryExpression" || parent.left !== value) return "";
  return parent.operator + tree.textOf(parent.right).replaceAll("'", '"');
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
