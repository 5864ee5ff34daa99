// Summaries of what is made of parts: templates, objects, enums and a class's static members.
import type { Expression } from "../../facts/gates.js";
import { type ClassNode, keyName, memberName } from "../syntax.js";
import type { Node, NodeOf } from "../tree.js";
import { binary, type Summariser, UNKNOWN } from "./expressions.js";

export function summariseTemplate(
  summariser: Summariser,
  node: NodeOf<"TemplateLiteral">,
): Expression {
  let start = node.start + 1;
  let joined: Expression | undefined;
  for (const [index, { value }] of node.quasis.entries()) {
    const end = start + value.raw.length;
    const isExact = summariser.tree.text.slice(start, end) === value.cooked;
    const text: Expression = isExact ? { kind: "string", start, end } : UNKNOWN;
    joined = joined ? binary("+", joined, text) : text;
    const inserted = node.expressions[index];
    if (!inserted) break;
    joined = binary("+", joined, summariser.expression(inserted));
    start = summariser.tree.text.indexOf("}", inserted.end) + 1;
  }
  return joined ?? UNKNOWN;
}

export function summariseObject(
  summariser: Summariser,
  node: NodeOf<"ObjectExpression">,
): Expression {
  let properties: [string, Expression][] = [];
  const spreads: Expression[] = [];
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      // What came before may be replaced.
      if (properties.length > 0) spreads.push({ kind: "object", properties, spreads: [] });
      properties = [];
      spreads.push(summariser.expression(property.argument));
      continue;
    }
    const name = keyName(property);
    if (name === undefined || summariser.isSpent) spreads.splice(0, Infinity, UNKNOWN);
    else if (property.kind !== "set") {
      properties.push([name, memberValue(summariser, property.value, property.kind)]);
    }
  }
  return { kind: "object", properties, spreads };
}

export function summariseEnum(
  summariser: Summariser,
  { body }: NodeOf<"TSEnumDeclaration">,
): Expression {
  const properties = body.members.map(({ id, initializer }): [string, Expression] => [
    keyName({ key: id, computed: false }) ?? "",
    initializer ? summariser.expression(initializer) : UNKNOWN,
  ]);
  return { kind: "object", properties, spreads: [] };
}

export function summariseStatics(summariser: Summariser, { body }: ClassNode): Expression {
  const assigned = summariser.tree
    .nodes("AssignmentExpression")
    .map(({ left }) => (left.type === "MemberExpression" ? memberName(left) : undefined));
  const properties = body.body.flatMap((member): [string, Expression][] => {
    if (!("value" in member) || !member.static || !member.value) return [];
    // A field may be assigned anywhere, through the class or through `this`.
    if (assigned.includes(keyName(member))) return [];
    const kind = "kind" in member ? member.kind : "init";
    const name = kind === "set" ? undefined : keyName(member);
    return name === undefined ? [] : [[name, memberValue(summariser, member.value, kind)]];
  });
  return properties.length > 0 ? { kind: "object", properties, spreads: [UNKNOWN] } : UNKNOWN;
}

function memberValue(summariser: Summariser, value: Node, kind: string): Expression {
  const summary = summariser.expression(value);
  return kind === "get" ? { kind: "call", callee: summary, arguments: [] } : summary;
}
