// What a function returns, as one expression.
import { isFunction, type FunctionNode } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";
import type { Summariser } from "./summarise.js";
import type { Expression } from "./types.js";

const UNKNOWN: Expression = { kind: "unknown" };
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
      default:
        return UNKNOWN;
    }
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
