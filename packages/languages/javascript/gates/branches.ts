import { isFunction } from "../syntax.js";
import type { Node } from "../tree.js";

export interface Branch {
  test: Node;
  /** The value of `test` that leads here. */
  taken: boolean;
  other?: Node | null;
}

/** The branches that lead to a node within its function, outermost first. */
export function branchesAround(node: Node): Branch[] {
  const branches: Branch[] = [];
  for (let inner = node; inner.parent && !isFunction(inner.parent); inner = inner.parent) {
    const { parent } = inner;
    if (parent.type === "IfStatement" || parent.type === "ConditionalExpression") {
      const taken = inner === parent.consequent;
      const other = taken ? parent.alternate : parent.consequent;
      if (inner !== parent.test) branches.unshift({ test: parent.test, taken, other });
    } else if (parent.type === "LogicalExpression" && inner === parent.right) {
      branches.unshift({ test: parent.left, taken: parent.operator === "&&" });
    } else if (parent.type === "CatchClause" || parent.type === "SwitchCase") {
      // No summary can tell whether these are reached, so they stand for an unknown condition.
      branches.unshift({ test: parent, taken: true });
    }
  }
  return branches;
}
