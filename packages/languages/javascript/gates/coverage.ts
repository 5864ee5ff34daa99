// Which of a file's tests each gate stands before.
import { distinct } from "#support/collections";
import { contains } from "#support/offsets";
import { isFunction } from "../syntax.js";
import { isSkipped, type TestCall, testCallOf, testCallsOf } from "../test-calls.js";
import type { Node, ScriptTree } from "../tree.js";

/** For each test, the indexes of the conditions that can keep it from running. Alike lists are one. */
export function gatesOfTests(
  tree: ScriptTree,
  conditions: readonly (Node | undefined)[],
): number[][] {
  const calls = testCallsOf(tree);
  const scopes = conditions.map((node) => (node ? scopesOf(tree, node, calls) : []));
  const isOff = ({ node }: TestCall): boolean =>
    calls.some((call) => isSkipped(call) && contains(call.node, node));
  // What a suite declares through a helper is not seen, so the suite stands for it.
  const leaves = calls.filter(
    (call, index) =>
      call.kind === "test" ||
      (call.kind === "suite" &&
        !calls
          .slice(index + 1, index + 9)
          .some((inner) => inner.kind !== "hook" && contains(call.node, inner.node))),
  );
  return distinct(
    leaves
      .filter((call) => conditions.length === 0 || !isOff(call))
      .map(({ node }) =>
        scopes.flatMap((own, index) => (own.some((scope) => contains(scope, node)) ? index : [])),
      ),
  );
}

function scopesOf(tree: ScriptTree, condition: Node, calls: readonly TestCall[]): Node[] {
  const chosen = calls.filter(
    ({ choices, factory }) =>
      factory === condition || choices.some((choice) => choice.condition === condition),
  );
  if (chosen.length > 0) return chosen.map(({ node }) => node);
  const { parent } = condition;
  if (parent?.type === "IfStatement" && calls.some(({ node }) => contains(parent, node)))
    return [parent];
  for (let outer = parent; outer; outer = outer.parent) {
    const call = outer.type === "CallExpression" ? testCallOf(tree, outer) : undefined;
    if (call && call.kind !== "hook") return [outer];
    // Who calls a helper, or uses a variable, is not followed.
    if (
      outer.type === "VariableDeclarator" ||
      (isFunction(outer) && outer.parent?.type !== "CallExpression")
    )
      return [];
  }
  return [tree.program];
}
