import { bindingOf, initialValue, isConst } from "./scope.js";
import { dottedName, memberName, propertyValue, stringOf, unwrap } from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

const MAX_STEPS = 16;

/** The expression behind casts, this file's constants and their properties. */
export function settled(tree: ScriptTree, node: Node, steps = 0): Node {
  const inner = unwrap(node);
  if (steps > MAX_STEPS) return inner;
  let value: Node | undefined;
  if (inner.type === "MemberExpression") {
    value = propertyValue(settled(tree, inner.object, steps + 1), memberName(inner) ?? "");
  } else {
    const binding = bindingOf(tree, inner);
    value = isConst(binding) ? initialValue(binding) : undefined;
  }
  return value ? settled(tree, value, steps + 1) : inner;
}

/** A string that is known without running anything. */
export function staticString(tree: ScriptTree, node: Node, steps = 0): string | undefined {
  if (steps > MAX_STEPS) return undefined;
  const value = settled(tree, node);
  const part = (inner: Node): string | undefined => staticString(tree, inner, steps + 1);
  let parts: (string | null | undefined)[] = [stringOf(value)];
  if (value.type === "BinaryExpression" && value.operator === "+") {
    parts = [part(value.left), part(value.right)];
  } else if (value.type === "TemplateLiteral") {
    parts = value.quasis.flatMap((quasi, index) => {
      const expression = value.expressions[index];
      return expression ? [quasi.value.cooked, part(expression)] : [quasi.value.cooked];
    });
  } else if (value.type === "TaggedTemplateExpression" && dottedName(value.tag) === "String.raw") {
    parts = value.quasi.expressions.length > 0 ? [undefined] : [value.quasi.quasis[0]?.value.raw];
  }
  return parts.every((text) => typeof text === "string") ? parts.join("") : undefined;
}
