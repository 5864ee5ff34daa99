// What a function returns, as one expression.
import type { Expression } from "../../facts/gates.js";
import { type FunctionNode, isFunction } from "../syntax.js";
import type { Node, NodeOf, ScriptTree } from "../tree.js";
import { binary, type Summariser, UNKNOWN } from "./expressions.js";

const MAX_BRANCHES = 24;

export function summariseResult(summariser: Summariser, { body }: FunctionNode): Expression {
  if (!body) return UNKNOWN;
  if (body.type !== "BlockStatement") return summariser.expression(body);
  const { tree } = summariser;
  let branches = 0;

  const resultOf = (statements: readonly Node[]): Expression => {
    const index = statements.findIndex((statement) => holds(tree, statement, leaves));
    const statement = statements[index];
    if (!statement) return { kind: "constant" };
    if (branches++ > MAX_BRANCHES) return UNKNOWN;
    const after = statements.slice(index + 1);
    switch (statement.type) {
      case "ReturnStatement":
        return summariser.expression(statement.argument);
      case "BlockStatement":
        return resultOf([...statement.body, ...after]);
      case "IfStatement":
        return {
          kind: "choice",
          test: summariser.expression(statement.test),
          whenTrue: resultOf([statement.consequent, ...after]),
          whenFalse: resultOf(statement.alternate ? [statement.alternate, ...after] : after),
        };
      case "TryStatement": {
        const whenTrue = resultOf([statement.block, ...after]);
        const { handler } = statement;
        if (!handler || !holds(tree, statement.block, mayThrow)) return whenTrue;
        const whenFalse = resultOf([handler.body, ...after]);
        return { kind: "choice", test: UNKNOWN, whenTrue, whenFalse };
      }
      case "SwitchStatement":
        return resultOfSwitch(statement, after);
      case "ForOfStatement":
        return resultOfSearch(statement, after);
      default:
        return UNKNOWN;
    }
  };

  const resultOfSwitch = (node: NodeOf<"SwitchStatement">, after: readonly Node[]): Expression => {
    const { cases, discriminant } = node;
    if (holds(tree, node, ({ type }) => type === "BreakStatement")) return UNKNOWN;
    const from = (index: number): Expression =>
      resultOf([...cases.slice(index).flatMap(({ consequent }) => consequent), ...after]);
    const fallback = cases.findIndex(({ test }) => !test);
    return cases.reduceRight(
      (whenFalse: Expression, { test }, index): Expression => {
        if (!test) return whenFalse;
        const matches = binary(
          "===",
          summariser.expression(discriminant),
          summariser.expression(test),
        );
        return { kind: "choice", test: matches, whenTrue: from(index), whenFalse };
      },
      from(fallback < 0 ? cases.length : fallback),
    );
  };

  /** `for (const key of keys) if (condition) return answer` is `keys.some(...)`. */
  const resultOfSearch = (loop: NodeOf<"ForOfStatement">, after: readonly Node[]): Expression => {
    const [only, second] = loop.body.type === "BlockStatement" ? loop.body.body : [loop.body];
    const id =
      loop.left.type === "VariableDeclaration" ? loop.left.declarations[0]?.start : undefined;
    if (id === undefined || second || only?.type !== "IfStatement" || only.alternate)
      return UNKNOWN;
    const object = summariser.expression(loop.right);
    const result = summariser.expression(only.test);
    const test: Expression = {
      kind: "call",
      callee: { kind: "member", object, property: "some", at: loop.start },
      arguments: [{ kind: "function", parameters: [{ id }], result }],
    };
    const whenTrue = resultOf([only.consequent, loop]);
    return { kind: "choice", test, whenTrue, whenFalse: resultOf(after) };
  };

  return resultOf(body.body);
}

function leaves({ type }: Node): boolean {
  return type === "ReturnStatement" || type === "ThrowStatement";
}

function mayThrow({ type }: Node): boolean {
  return /^(?:Call|New|Await)Expression$/.test(type);
}

/** Whether a statement has such a node outside the functions in it. */
function holds(tree: ScriptTree, statement: Node, test: (node: Node) => boolean): boolean {
  if (isFunction(statement)) return false;
  for (const node of tree.descendants(statement, (inner) => !isFunction(inner))) {
    if (test(node)) return true;
  }
  return false;
}
