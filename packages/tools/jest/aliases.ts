// `moduleNameMapper`, and `automock`, which replaces every module.
import { keyName, stringOf, unwrap } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import { isRecord } from "#support/collections";
import { type Alias, aliasEntries, aliasOf } from "../aliases.js";
import { propertiesNamed } from "../setup.js";

/** Of a `package.json`, or of a configuration of its own. */
export function jestAliasesInJson(json: Record<string, unknown>): Alias[] {
  const { moduleNameMapper, automock, projects } = isRecord(json.jest) ? json.jest : json;
  return [
    ...(automock === true ? [{}] : []),
    ...Object.entries(isRecord(moduleNameMapper) ? moduleNameMapper : {}).map(([pattern, to]) =>
      aliasOf(pattern, String([to].flat()[0])),
    ),
    ...[projects].flat().filter(isRecord).flatMap(jestAliasesInJson),
  ];
}

export function jestAliasesInScript(tree: ScriptTree): Alias[] {
  const mocksAll = propertiesNamed(tree, "automock").some(
    ({ value }) => tree.textOf(unwrap(value)) !== "false",
  );
  if (mocksAll) return [{}];
  return propertiesNamed(tree, "moduleNameMapper")
    .flatMap(({ value }) => aliasEntries(value))
    .flatMap((entry) => {
      // It gives the `paths` of a tsconfig, which imports are resolved by anyway.
      if (/^(?:\.\.\.)?pathsToModuleNameMapper\(/.test(tree.textOf(entry))) return [];
      if (entry.type !== "Property") return {};
      const pattern = keyName(entry);
      return pattern === undefined ? {} : aliasOf(pattern, stringOf(entry.value) ?? "");
    });
}
