import { contains } from "#support/offsets";
import {
  holdsStatus,
  isClientError,
  isClientErrorCall,
  isClientErrorConstant,
  takesStatus,
} from "../../guards/statuses.js";
import type { Refusal } from "../../guards/types.js";
import { settled } from "../static-values.js";
import {
  calleeName,
  dottedName,
  isFunction,
  keyName,
  memberName,
  nameOf,
  unwrap,
  withWrappers,
} from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";
import { namedFunctions } from "./functions.js";

const SIMPLE = /^(?:ReturnStatement|ExpressionStatement|VariableDeclaration)$/;
const EFFECT = /^(?:Assignment|Update|Await|Yield)Expression$/;

export function scriptRefusals(tree: ScriptTree): Refusal[] {
  return tree.nodes("IfStatement").flatMap((node) => {
    const first = refusalBy(tree, node.consequent);
    const does = first ?? (node.alternate ? refusalBy(tree, node.alternate) : undefined);
    if (!does) return [];
    const owner = namedFunctions(tree).findLast((each) => contains(each.node, node));
    const { start, end } =
      owner?.region ?? tree.program.body.find((it) => contains(it, node)) ?? node;
    return {
      start: node.start,
      condition: { start: node.test.start, end: node.test.end },
      when: first !== undefined,
      does,
      hasEffects: [...tree.descendants(node.test)].some(({ type }) => EFFECT.test(type)),
      path: owner?.path,
      region: { start, end },
    };
  });
}

/** Only what a branch always does counts: an `if` within it is a refusal of its own. */
function refusalBy(tree: ScriptTree, branch: Node): Refusal["does"] | undefined {
  const statements: Node[] = branch.type === "BlockStatement" ? branch.body : [branch];
  if (statements.some(throws)) return "throws";
  const parts = statements
    .filter(({ type }) => SIMPLE.test(type))
    .flatMap((statement) => [...tree.descendants(statement, (node) => !isFunction(node))]);
  return parts.some((node) => isAnswer(tree, node)) ? "answers" : undefined;
}

function throws(statement: Node): boolean {
  const value = statement.type === "ReturnStatement" && statement.argument;
  const call = value ? unwrap(value) : undefined;
  return (
    statement.type === "ThrowStatement" ||
    (call?.type === "CallExpression" && dottedName(call.callee) === "Promise.reject")
  );
}

function isAnswer(tree: ScriptTree, node: Node): boolean {
  if (node.type === "CallExpression") return isClientErrorCall(calleeName(node) ?? "");
  if (!/^(?:Literal|Identifier|MemberExpression)$/.test(node.type)) return false;
  const written = settled(tree, node);
  const value = written.type === "Literal" ? written.value : undefined;
  if (!isClientError(value) && !isClientErrorConstant(dottedName(node) ?? "")) return false;
  const { parent } = withWrappers(node);
  switch (parent?.type) {
    case "Property":
      return holdsStatus(keyName(parent));
    case "AssignmentExpression": {
      const { left } = parent;
      return holdsStatus(left.type === "MemberExpression" ? memberName(left) : nameOf(left));
    }
    case "CallExpression":
    case "NewExpression": {
      const isReturned = withWrappers(parent).parent?.type === "ReturnStatement";
      return takesStatus(calleeName(parent) ?? "", value, isReturned);
    }
    default:
      return false;
  }
}
