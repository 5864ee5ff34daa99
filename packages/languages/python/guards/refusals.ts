import { contains } from "#support/offsets";
import {
  holdsStatus,
  isClientError,
  isClientErrorCall,
  isClientErrorConstant,
  takesStatus,
} from "../../guards/statuses.js";
import type { Refusal } from "../../guards/types.js";
import { assignedValue } from "../scope.js";
import { assignmentIn, attributeChain, defAround, qualifiedName, writtenName } from "../syntax.js";
import { descendantsOf, parentOf, type PyNode, type PythonTree } from "../tree.js";

const SIMPLE = /^(?:Return|Expr|Assign|AnnAssign)$/;
const EFFECT = /^(?:NamedExpr|Await|Yield)/;

export function pythonRefusals(tree: PythonTree): Refusal[] {
  return tree.nodes("If").flatMap((node) => {
    const first = refusalBy(tree, node.body);
    const does = first ?? refusalBy(tree, node.orelse);
    const condition = tree.span(node.test);
    // `raise SystemExit(main())` there is how a program ends.
    if (!does || tree.textOf(condition).includes("__name__ ==")) return [];
    const owner = defAround(node);
    const statement = tree.module.body.find((it) => contains(tree.span(it), condition));
    return {
      start: tree.span(node).start,
      condition,
      when: first !== undefined,
      does,
      hasEffects: descendantsOf(node.test).some(({ nodeType }) => EFFECT.test(nodeType)),
      path: owner && qualifiedName(owner),
      region: tree.decoratedSpan(owner ?? statement ?? node),
    };
  });
}

/** Only what a branch always does counts: an `if` within it is a refusal of its own. */
function refusalBy(tree: PythonTree, branch: readonly PyNode[]): Refusal["does"] | undefined {
  if (branch.some(({ nodeType }) => nodeType === "Raise")) return "throws";
  const parts = branch
    .filter(({ nodeType }) => SIMPLE.test(nodeType))
    .flatMap((statement) => descendantsOf(statement, ({ nodeType }) => nodeType !== "Lambda"));
  return parts.some((node) => isAnswer(tree, node)) ? "answers" : undefined;
}

function isAnswer(tree: PythonTree, node: PyNode): boolean {
  if (node.nodeType === "Call") return isClientErrorCall(lastName(node.func));
  const written = assignedValue(tree, node);
  const value: unknown = written.nodeType === "Constant" ? written.value : undefined;
  if (!isClientError(value) && !isClientErrorConstant(writtenName(node) ?? "")) return false;
  const parent = parentOf(node);
  const isReturned = parent !== undefined && parentOf(parent)?.nodeType === "Return";
  switch (parent?.nodeType) {
    case "Keyword":
      return holdsStatus(parent.arg);
    // Flask's `return body, 403`.
    case "Tuple":
      return isReturned && parent.elts[1] === node;
    case "Dict": {
      const key = parent.keys[(parent.values as PyNode[]).indexOf(node)];
      return key?.nodeType === "Constant" && holdsStatus(String(key.value));
    }
    case "Call":
      return takesStatus(lastName(parent.func), value, isReturned);
    default:
      return assignmentIn(parent)?.targets.some((each) => holdsStatus(lastName(each))) ?? false;
  }
}

function lastName(node: PyNode): string {
  return attributeChain(node).path.at(-1) ?? writtenName(node) ?? "";
}
