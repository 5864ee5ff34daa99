// Choosing between a function that declares tests and one that skips them.
import { isFunction, unwrap } from "../../syntax.js";
import { isSkipped, testerOf } from "../../test-calls.js";
import type { Node, NodeOf, ScriptTree } from "../../tree.js";
import { doesNothing } from "./assertions.js";
import { conditionsToReach, type GateShape } from "./types.js";

export function chosenTesters(tree: ScriptTree): GateShape[] {
  return [
    ...tree.nodes("ConditionalExpression").flatMap((node) => byCondition(tree, node)),
    ...tree.nodes("LogicalExpression").flatMap((node) => byFallback(tree, node)),
    ...tree.nodes("AssignmentExpression").flatMap(({ right }) => byBranch(tree, right)),
    ...tree.nodes("ReturnStatement").flatMap(({ argument }) => byBranch(tree, argument)),
  ];
}

/** `condition ? describe : describe.skip` and `describe[condition ? "only" : "skip"]`. */
function byCondition(tree: ScriptTree, node: NodeOf<"ConditionalExpression">): GateShape[] {
  const { parent, test, consequent, alternate } = node;
  const isKey = parent?.type === "MemberExpression" && parent.property === node;
  const idle = [consequent, alternate].find((branch) => isNoOp(tree, unwrap(branch)));
  const running = idle === consequent ? alternate : consequent;
  const tester = testerOf(tree, idle ? running : isKey ? parent : node);
  if (!tester || tester.kind === "hook") return [];
  const runsWhen = idle
    ? idle === alternate
    : tester.choices.find(({ condition }) => condition === test)?.runsWhen;
  if (runsWhen === undefined) return [];
  return [{ conditions: [{ node: test, shutsWhen: !runsWhen }], runner: tester.runner }];
}

function isNoOp(tree: ScriptTree, node: Node): boolean {
  return isFunction(node) && node.body !== null && doesNothing(tree, node.body);
}

/** `(condition && describe) || describe.skip`, and the other way round. */
function byFallback(tree: ScriptTree, node: NodeOf<"LogicalExpression">): GateShape[] {
  const first = unwrap(node.left);
  if (node.operator !== "||" || first.type !== "LogicalExpression" || first.operator !== "&&") {
    return [];
  }
  const [chosen, fallback] = [testerOf(tree, first.right), testerOf(tree, node.right)];
  if (!chosen || !fallback || isSkipped(chosen) === isSkipped(fallback)) return [];
  const conditions = [{ node: first.left, shutsWhen: isSkipped(chosen) }];
  return [{ conditions, runner: chosen.runner }];
}

/** `if (condition) suite = describe.skip` and `if (condition) return describe.skip`. */
function byBranch(tree: ScriptTree, value: Node | null): GateShape[] {
  const tester = value?.type === "MemberExpression" ? testerOf(tree, value) : undefined;
  const conditions = value && tester && isSkipped(tester) ? conditionsToReach(value) : [];
  return conditions.length > 0 ? [{ conditions, runner: tester?.runner }] : [];
}
