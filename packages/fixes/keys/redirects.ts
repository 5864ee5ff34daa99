// Settings that answer an import with another module, which may lack the constant.
import path from "node:path";
import type { Route } from "#model/modules/routes";
import type { Registry } from "#model/registry";
import { isRecord } from "#support/collections";
import { escapeRegExp } from "#support/globs";
import { baseName, folderOf, isWithin } from "#support/paths";
import { type Alias, aliasOf } from "#tools/aliases";
import { jestAliasesInJson, jestAliasesInScript } from "#tools/jest/aliases";
import { jsonAt } from "#tools/json-files";
import { viteAliases } from "#tools/vitest/aliases";
import type { Hazard } from "./hazard-messages.js";

const SETTINGS =
  /^(?:package\.json|jest[.-].*(?:json|[jt]s)|(?:vite|vitest|webpack|rspack|rollup)\..*[jt]s)$/;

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

function allRedirects(registry: Registry): (Alias & { file: string })[] {
  return registry.files
    .filter((file) => SETTINGS.test(baseName(file)))
    .flatMap((file) => aliasesIn(registry, file).map((alias) => ({ ...alias, file })));
}

function aliasesIn(registry: Registry, file: string): Alias[] {
  const tree = registry.tree(file);
  if (tree) return [...jestAliasesInScript(tree), ...viteAliases(tree)];
  const json = jsonAt(registry, file) ?? {};
  const forBrowsers = Object.keys(isRecord(json.browser) ? json.browser : {}).map((name) =>
    aliasOf(`(?:^|/)${escapeRegExp(path.posix.parse(name).name)}(?:\\.\\w+)?$`),
  );
  return [...jestAliasesInJson(json), ...forBrowsers];
}
