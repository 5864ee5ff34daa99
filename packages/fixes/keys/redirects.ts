// Settings that answer an import with another module, which may lack the constant.
import path from "node:path";
import { keyName, propertyValue, stringOf, unwrap } from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Route } from "#model/modules/routes";
import type { Registry } from "#model/registry";
import { isRecord } from "#support/collections";
import { escapeRegExp } from "#support/globs";
import { baseName, folderOf, isWithin } from "#support/paths";
import { jsonAt } from "#tools/json-files";
import type { Hazard } from "./hazard-messages.js";

const SETTINGS =
  /^(?:package\.json|jest[.-].*(?:json|[jt]s)|(?:vite|vitest|webpack|rspack|rollup)\..*[jt]s)$/;

interface Redirect {
  /** The settings file. */
  file: string;
  /** Undefined if it is computed, and so may match anything. */
  pattern?: RegExp;
  /** With `$1` for what the pattern captures. Undefined if it is computed. */
  target?: string;
}

export function hazardOfRedirect(
  registry: Registry,
  file: string,
  { specifier, module }: Route,
): Hazard | undefined {
  const redirect = registry.saved.memo(allRedirects).find((each) => {
    const scope = folderOf(each.file).replace(/(?:^|\/)(?:tests?|config)$/, "");
    if (!isWithin(scope, file)) return false;
    const { pattern, target } = each;
    if (!pattern) return true;
    const match = pattern.exec(specifier);
    if (!match) return false;
    // An alias for a folder passes the rest of the path on; one for a module does not.
    if (target === undefined) return specifier.startsWith(".") || match[0] === specifier;
    const mapped = target.replace(/\$(\d)/g, (_, group: string) => match[Number(group)] ?? "");
    return !namesModule(registry, file, module, mapped);
  });
  return redirect && { id: "redirected", data: { place: redirect.file } };
}

/** `<rootDir>` may be set to any folder, so only the path's end is compared. */
function namesModule(registry: Registry, file: string, module: string, mapped: string): boolean {
  if (!mapped.startsWith("<rootDir>")) return registry.resolve(file, mapped) === module;
  const stemOf = (each: string): string => each.replace(/(?:\/index)?(?:\.[cm]?[jt]sx?)?$/, "");
  const tail = path.posix.join("/", mapped.slice("<rootDir>".length));
  return stemOf(`/${module}`).endsWith(stemOf(tail));
}

function allRedirects(registry: Registry): Redirect[] {
  return registry.files
    .filter((file) => SETTINGS.test(baseName(file)))
    .flatMap((file) => {
      const tree = registry.tree(file);
      const found = tree ? inScript(tree) : inJson(jsonAt(registry, file) ?? {});
      return found.map((redirect) => ({ ...redirect, file }));
    });
}

type Found = Omit<Redirect, "file">;

function inJson(json: Record<string, unknown>): Found[] {
  const { moduleNameMapper, automock, projects } = isRecord(json.jest) ? json.jest : json;
  const browser = Object.keys(isRecord(json.browser) ? json.browser : {});
  return [
    ...(automock === true ? [{}] : []),
    ...Object.entries(isRecord(moduleNameMapper) ? moduleNameMapper : {}).map(([source, to]) =>
      mapping(source, String([to].flat()[0])),
    ),
    ...[projects].flat().filter(isRecord).flatMap(inJson),
    ...browser.map((name) => ({
      pattern: new RegExp(`(?:^|/)${escapeRegExp(path.posix.parse(name).name)}(?:\\.\\w+)?$`),
    })),
  ];
}

function inScript(tree: ScriptTree): Found[] {
  return tree.nodes("Property").flatMap((property): Found[] => {
    const value = unwrap(property.value);
    switch (keyName(property)) {
      case "automock":
        return tree.textOf(value) === "false" ? [] : [{}];
      case "moduleNameMapper":
        return entriesOf(value).flatMap((entry) => jestEntry(tree, entry));
      case "alias":
        return entriesOf(value).map(aliasEntry);
      default:
        return [];
    }
  });
}

function entriesOf(value: Node): Node[] {
  if (value.type === "ObjectExpression") return value.properties;
  return value.type === "ArrayExpression" ? value.elements.flatMap((it) => it ?? []) : [value];
}

function jestEntry(tree: ScriptTree, entry: Node): Found[] {
  // It gives the `paths` of a tsconfig, which the import was resolved by.
  if (/^(?:\.\.\.)?pathsToModuleNameMapper\(/.test(tree.textOf(entry))) return [];
  const source = entry.type === "Property" ? keyName(entry) : undefined;
  if (source === undefined || entry.type !== "Property") return [{}];
  return [mapping(source, stringOf(entry.value) ?? "")];
}

function aliasEntry(entry: Node): Found {
  const find = propertyValue(entry, "find");
  if (find && "regex" in find) return mapping(find.regex.pattern);
  const name = entry.type === "Property" ? keyName(entry) : stringOf(find);
  if (name === undefined) return {};
  return { pattern: new RegExp(`^${escapeRegExp(name.replace(/[/$]$/, ""))}(?=/|$)`) };
}

function mapping(source: string, target?: string): Found {
  try {
    return { pattern: new RegExp(source), target };
  } catch {
    return {};
  }
}
