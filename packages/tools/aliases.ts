import { unwrap } from "#languages/javascript/syntax";
import type { Node } from "#languages/javascript/tree";

/** A setting that answers some imports with another module. `{}` may answer any with anything. */
export interface Alias {
  pattern?: RegExp;
  /** With `$1` for what the pattern captures. */
  target?: string;
}

export function aliasOf(pattern: string, target?: string): Alias {
  try {
    return { pattern: new RegExp(pattern), target };
  } catch {
    return {};
  }
}

/** The entries of a table of aliases. One that is computed stands for itself. */
export function aliasEntries(table: Node): Node[] {
  const value = unwrap(table);
  if (value.type === "ObjectExpression") return value.properties;
  return value.type === "ArrayExpression" ? value.elements.flatMap((it) => it ?? []) : [value];
}
