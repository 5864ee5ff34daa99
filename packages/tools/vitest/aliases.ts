import { keyName, propertyValue, stringOf } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import { escapeRegExp } from "#support/globs";
import { type Alias, aliasEntries, aliasOf } from "../aliases.js";
import { propertiesNamed } from "../setup.js";

/** `alias`, as Vitest takes it from Vite. Rollup and webpack write theirs the same way. */
export function viteAliases(tree: ScriptTree): Alias[] {
  return propertiesNamed(tree, "alias")
    .flatMap(({ value }) => aliasEntries(value))
    .map((entry) => {
      const find = propertyValue(entry, "find");
      if (find && "regex" in find) return aliasOf(find.regex.pattern);
      const name = entry.type === "Property" ? keyName(entry) : stringOf(find);
      return name === undefined
        ? {}
        : aliasOf(`^${escapeRegExp(name.replace(/[/$]$/, ""))}(?=/|$)`);
    });
}
