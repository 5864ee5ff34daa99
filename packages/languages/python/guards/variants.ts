import { type Edit, insertion } from "#support/edits";
import { indentAt, lineBreakOf, startsLine } from "#support/layout";
import { numberedVariants } from "../../guards/options.js";
import type { Variant } from "../../guards/types.js";
import { isDef, textIn } from "../syntax.js";
import { descendantsOf, type Py, type PyFunction, type PyNode, type PythonTree } from "../tree.js";

const OPPOSITES: Readonly<Record<string, string>> = {
  ...{ Eq: "!=", NotEq: "==", Lt: ">=", GtE: "<", Gt: "<=", LtE: ">" },
  ...{ Is: "is not", IsNot: "is", In: "not in", NotIn: "in" },
};
const OPERATOR = /[=!<>]+|is\b(?:\s+not\b)?|(?:not\s+)?in\b/;

export function pythonVariants(tree: PythonTree, node: PyFunction): Variant[] {
  const isOwn = (inner: PyNode): boolean => !isDef(inner) && inner.nodeType !== "Lambda";
  const own = node.body
    .filter(isOwn)
    .flatMap((statement) => descendantsOf(statement, isOwn))
    .sort((a, b) => tree.span(a).start - tree.span(b).start);
  const negations = own
    .filter((inner) => inner.nodeType === "If")
    .map(({ test }) => tree.span(test))
    .map(({ start, end }) => ({ start, end, text: `(not (${tree.textOf({ start, end })}))` }));
  const flips = own.flatMap((inner) => (inner.nodeType === "Compare" ? flipsOf(tree, inner) : []));
  const isGenerator = own.some(({ nodeType }) => nodeType.startsWith("Yield"));
  const constants = (isGenerator ? [] : ["True", "False", "None"]).map((value) => ({
    id: `return-${value.toLowerCase()}`,
    edit: firstInBody(tree, node, `return ${value}`),
  }));
  return [
    ...constants,
    ...numberedVariants("negate-if", negations),
    ...numberedVariants("flip-cmp", flips),
  ];
}

/** After the docstring, which a framework may read. */
function firstInBody(tree: PythonTree, node: PyFunction, statement: string): Edit {
  const [head = node, next] = node.body;
  const first = head.nodeType === "Expr" && textIn(head.value) !== undefined ? next : head;
  if (!first) return insertion(tree.span(head).end, `; ${statement}`);
  const { text } = tree;
  const { start } = tree.decoratedSpan(first);
  return insertion(
    start,
    statement + (startsLine(text, start) ? lineBreakOf(text) + indentAt(text, start) : "; "),
  );
}

function flipsOf(tree: PythonTree, { left, ops, comparators }: Py<"Compare">): Edit[] {
  return comparators.flatMap((right, index) => {
    const from = tree.span(comparators[index - 1] ?? left).end;
    const between = tree.text
      .slice(from, tree.span(right).start)
      .replace(/#.*/g, (comment) => " ".repeat(comment.length));
    const [found, text] = [OPERATOR.exec(between), OPPOSITES[ops[index]?.nodeType ?? ""]];
    return found && text
      ? { start: from + found.index, end: from + found.index + found[0].length, text }
      : [];
  });
}
