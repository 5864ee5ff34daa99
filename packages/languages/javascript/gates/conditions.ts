// The expressions that say whether a gate's conditions hold.
import { type Expression, partsOf, SKIPS_WHEN } from "../../facts/gates.js";
import { closest, type FunctionNode, isFunction } from "../syntax.js";
import { type Summariser, UNKNOWN } from "./expressions.js";
import type { ConditionNode } from "./shapes/types.js";

export function judgedExpression(summariser: Summariser, condition: ConditionNode): Expression {
  const { node, judged } = condition;
  const value = summariser.expression(node);
  const member = (object: Expression, property: string): Expression => ({
    kind: "member",
    object,
    property,
    at: node.start,
  });
  switch (judged) {
    case undefined:
      return value;
    case "tester":
      return { kind: "skips", tester: value };
    case "options":
      return member(value, "skip");
    case "helper":
      return value.kind === "call"
        ? { ...value, callee: member(value.callee, SKIPS_WHEN) }
        : UNKNOWN;
    case "answer": {
      const answer: Expression = { kind: "call", callee: value, arguments: [UNKNOWN] };
      return { kind: "unary", operator: "ok", operand: answer };
    }
  }
}

/** When a call of this function skips a test, if that depends on its arguments. */
export function skipsWhenOf(summariser: Summariser, helper: FunctionNode): Expression | undefined {
  const usesParameter = (part: Expression): boolean =>
    part.kind === "parameter"
      ? helper.params.some(({ start }) => start === part.id)
      : partsOf(part).some(usesParameter);
  const shuts = (condition: ConditionNode): Expression => {
    const operand = judgedExpression(summariser, condition);
    return condition.shutsWhen ? operand : { kind: "unary", operator: "!", operand };
  };
  const join = (operator: string, parts: Expression[]): Expression =>
    parts.reduce((left, right) => ({ kind: "binary", operator, left, right }));
  const gates = summariser.shapes
    .filter(({ conditions: [first] }) => first && closest(first.node, isFunction) === helper)
    .map(({ conditions }) => join("&&", conditions.map(shuts)))
    .filter(usesParameter);
  return gates.length > 0 ? join("||", gates) : undefined;
}
