// Enum members, statuses and error codes are spelt like env keys, and often after one.
import { calleeName, keyName, memberChain, nameOf, stringOf, withWrappers } from "./syntax.js";
import type { Node } from "./tree.js";

const OUTCOME = /(?:code|statuse?|state|error|exception|reason|type|kind|event)s?$/i;

/** Whether a string or a property's name labels an outcome, going by what holds or takes it. */
export function isOutcomeLabel(label: Node): boolean {
  for (let node = withWrappers(label); node.parent; node = withWrappers(node.parent)) {
    const { parent } = node;
    switch (parent.type) {
      case "TSEnumMember":
      case "SwitchCase":
      case "ThrowStatement":
        return true;
      case "Property":
        // `{ TIMED_OUT: "TIMED_OUT" }` is an enum in all but syntax.
        if (
          keyName(parent) === stringOf(parent.value) ||
          (parent.value === node && OUTCOME.test(keyName(parent) ?? ""))
        )
          return true;
        break;
      case "ObjectExpression":
      case "ArrayExpression":
      case "ConditionalExpression":
        break;
      case "CallExpression":
      case "NewExpression":
        if (!/^(?:freeze|Set)$/.test(calleeName(parent) ?? ""))
          return /error$|exception$|^enum$/i.test(calleeName(parent) ?? "");
        break;
      case "VariableDeclarator":
        return isNamedOutcome(parent.id);
      case "PropertyDefinition":
        return isNamedOutcome(parent.key);
      case "AssignmentExpression":
      case "BinaryExpression":
        return [parent.left, parent.right].some((side) => side !== node && isNamedOutcome(side));
      default:
        return false;
    }
  }
  return false;
}

function isNamedOutcome(node: Node): boolean {
  const { root, path } = memberChain(node);
  return OUTCOME.test(path.at(-1) ?? nameOf(root) ?? "");
}
