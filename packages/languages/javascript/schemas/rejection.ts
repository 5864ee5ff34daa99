// Whether a parse stops the program when the environment does not fit its schema.
import { contains } from "#support/offsets";
import type { Rejection } from "../../facts/schemas.js";
import type { KeyCollector } from "../collector.js";
import { environmentOf } from "../environment.js";
import { bindingOf, valueBehind, writtenValue } from "../scope.js";
import { stops, sureOwnerOf, throwsAt } from "../startup.js";
import {
  type Call,
  calleeName,
  keyName,
  propertyValue,
  stringOf,
  unwrap,
  withWrappers,
} from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";

/** The others give their errors back. */
const THROWS =
  /^(?:parse(?:Async)?|attempt|assert|createEnv|cleanEnv|envsafe|envSchema|forRoot|create|rules|decodeUnknownSync)$/;
/** Options that may let a missing key through. */
const LENIENT = ["reporter", "ignoreEnvVars", "validatePredefined", "data"];
const MAX_DEPTH = 6;

/** `data` are the expressions that stand for the environment. */
export function rejectionOf(
  keys: KeyCollector,
  call: Call,
  data: readonly Node[],
): Rejection | undefined {
  const { tree } = keys;
  const option = (name: string): Node | undefined =>
    call.arguments.map((each) => propertyValue(valueBehind(tree, each), name)).find(Boolean);
  const thrower = THROWS.test(calleeName(call) ?? "") ? call : checkOfResult(tree, call);
  const skip = option("skipValidation");
  const unless = skip ? switchesIn(keys, skip, 0) : [];
  const filled = data.flatMap((each) => filledIn(tree, each, 0));
  if (!thrower || !unless || filled.includes("*") || LENIENT.some(option)) return undefined;
  return { ...throwsAt(tree, thrower), unless, filled };
}

/** The `if` that looks at what a call gave back, and stops. */
function checkOfResult(tree: ScriptTree, call: Call): Node | undefined {
  const { parent } = withWrappers(call);
  const owner = sureOwnerOf(tree, call);
  if (parent?.type !== "VariableDeclarator" || !owner) return undefined;
  const isResult = (node: Node): boolean => bindingOf(tree, node)?.declaration === parent;
  return tree.nodes("IfStatement").find((guard) => {
    if (guard.start < call.end || sureOwnerOf(tree, guard) !== owner) return false;
    const parts = [...tree.descendants(guard.test)];
    return (
      parts.some(isResult) &&
      !parts.some(({ type }) => type === "LogicalExpression") &&
      (stops(tree, guard.consequent) || stops(tree, guard.alternate))
    );
  });
}

/** The keys in a condition that is false while they are all unset. Undefined for any other. */
function switchesIn(keys: KeyCollector, condition: Node, depth: number): string[] | undefined {
  const node = valueBehind(keys.tree, condition);
  const follow = (next: Node | undefined): string[] | undefined =>
    next && depth < MAX_DEPTH ? switchesIn(keys, next, depth + 1) : undefined;
  switch (node.type) {
    case "Literal":
      return node.value === false ? [] : undefined;
    case "MemberExpression": {
      const read = keys.sites.find((site) => contains(node.property, site));
      return read && [read.key];
    }
    case "LogicalExpression": {
      const [left, right] = [follow(node.left), follow(node.right)];
      return left && right && [...left, ...right];
    }
    case "BinaryExpression":
      return /^===?$/.test(node.operator) && stringOf(node.right) ? follow(node.left) : undefined;
    case "CallExpression":
      return calleeName(node) === "Boolean" ? follow(node.arguments[0]) : undefined;
    case "UnaryExpression": {
      const inner = unwrap(node.argument);
      const isTwice = inner.type === "UnaryExpression" && node.operator + inner.operator === "!!";
      return isTwice ? follow(inner.argument) : undefined;
    }
    default:
      return undefined;
  }
}

/** The fields that may get a value though their key is unset. `*` is any. */
function filledIn(tree: ScriptTree, data: Node, depth: number): string[] {
  const node = writtenValue(tree, data);
  const environment = environmentOf(tree);
  if (node.type !== "ObjectExpression")
    return node.type === "MemberExpression" && environment.has(node) ? [] : ["*"];
  return node.properties.flatMap((entry) => {
    if (entry.type === "SpreadElement")
      return depth < MAX_DEPTH ? filledIn(tree, entry.argument, depth + 1) : "*";
    const value = unwrap(entry.value);
    const isRead = value.type === "MemberExpression" && environment.has(unwrap(value.object));
    return isRead ? [] : (keyName(entry) ?? "*");
  });
}
