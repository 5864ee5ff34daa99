import type { Runner } from "../../../facts/names.js";
import type { Node } from "../../tree.js";
import { branchesAround } from "../branches.js";

export interface ConditionNode {
  node: Node;
  shutsWhen: boolean;
  /**
   * What is judged in the place of the node's truth: the tester that it gives, the answer that it
   * returns, its `skip` option, or whether the helper that it calls skips.
   */
  judged?: "tester" | "answer" | "options" | "helper";
  /** The part of the node that a finding covers. */
  shown?: Node;
}

export interface GateShape {
  conditions: ConditionNode[];
  runner?: Runner;
  atRunTime?: true;
  isCheck?: true;
}

/** The conditions under which a node that skips is reached. */
export function conditionsToReach(node: Node): ConditionNode[] {
  return branchesAround(node).map(({ test, taken }) => ({ node: test, shutsWhen: taken }));
}
