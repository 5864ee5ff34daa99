import { isKeyShaped } from "#sources/key-names";
import { memberChain } from "./syntax.js";
import type { ScriptTree } from "./tree.js";

/** The key-shaped variables and properties on either side of a `??` or an `||`. */
export function fallbacksIn(tree: ScriptTree): string[] {
  const names = tree
    .nodes("LogicalExpression")
    .flatMap(({ operator, left, right }) => (operator === "&&" ? [] : [left, right]))
    .map(memberChain)
    .map(({ root, path }) => path.at(-1) ?? (root.type === "Identifier" ? root.name : ""));
  return [...new Set(names)].filter(isKeyShaped);
}
