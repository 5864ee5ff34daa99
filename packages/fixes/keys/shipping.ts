// A new import is safe only if the module is sure to be wherever the file is taken.
import { importsOf } from "#model/modules/graph";
import type { Route } from "#model/modules/routes";
import type { Registry } from "#model/registry";
import { unitOf } from "#model/units";
import { isNamedAsTest, isToolConfig } from "#sources/test-paths";
import { isRecord } from "#support/collections";
import { ignoreRules, pathMatcher } from "#support/globs";
import { fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { type Package, packageOf } from "#tools/npm/packages";
import { textOf } from "#tools/texts";
import type { Hazard } from "./hazard-messages.js";
import { footprintOf, loadingOf } from "./module-graph.js";
import { kindByPath } from "./origin.js";
import { scriptNaming, takerOf } from "./takers.js";

export function hazardOfShipping(
  registry: Registry,
  file: string,
  { module, specifier, importer }: Route,
): Hazard | undefined {
  const apart: Hazard = { id: "apart", data: { module } };
  if (kindByPath(registry, module) !== undefined) return apart;
  // A test runs in the checkout, where everything is.
  if (isNamedAsTest(file)) return undefined;
  const own = packageOf(registry, file);
  // Another package comes by being installed.
  const isInstalled = own !== packageOf(registry, module) && importer === undefined;
  const modules = isInstalled ? [] : [...footprintOf(registry, module).modules];
  const unit = unitOf(registry, file);
  // What the unit's product loads already is shipped with the unit.
  const comesWithUnit =
    importer !== undefined && loadingOf(registry, importer).specifiers.includes(specifier);
  if (!comesWithUnit && !modules.every((each) => isWithin(unit, each))) return apart;
  const imports = importsOf(registry, file);
  const place =
    takerOf(registry, file, modules, comesWithUnit ? unit : "") ??
    dockerIgnoring(registry, file, modules) ??
    (imports.length === 0 ? scriptNaming(registry, file) : undefined);
  if (place !== undefined) return { id: "takenAlone", data: { place } };
  if (modules.length === 0) return undefined;
  const isPublished = own && registry.memo(publishedBy, own);
  if (isPublished?.(file) && !modules.every(isPublished))
    return { id: "unpublished", data: { module } };

  const folder = own?.folder ?? "";
  const isTooling =
    registry.hasMark(file, "test") || (isToolConfig(file) && folderOf(file) === folder);
  const topFolderOf = (each: string): string =>
    each.slice(0, each.indexOf("/", fileIn(folder, "").length) + 1);
  const isBeside = [file, ...imports].some((each) => topFolderOf(each) === topFolderOf(module));
  return isTooling || isBeside || comesWithUnit ? undefined : apart;
}

function dockerIgnoring(
  registry: Registry,
  file: string,
  modules: readonly string[],
): string | undefined {
  return foldersUpFrom(folderOf(file))
    .map((folder) => fileIn(folder, ".dockerignore"))
    .filter((list) => registry.has(list))
    .find((list) => {
      const isIgnored = matcherOf(folderOf(list), textOf(registry, list));
      return !isIgnored(file) && modules.some(isIgnored);
    });
}

function publishedBy(registry: Registry, { folder, manifest }: Package): (file: string) => boolean {
  if (manifest.private === true) return () => false;
  const listing = (entries: readonly unknown[]): ((file: string) => boolean) => {
    const rules = entries.filter((entry) => typeof entry === "string");
    return pathMatcher(
      rules.map((rule) => rule.replace(/^(!?)(?:\.?\/)?/, `$1${fileIn(folder, "")}`)),
    );
  };
  const { files, bin, main } = manifest;
  const isEntry = listing([main, ...(isRecord(bin) ? Object.values(bin) : [bin])]);
  const isIgnored = matcherOf(folder, textOf(registry, fileIn(folder, ".npmignore")));
  const isListed = Array.isArray(files) ? listing(files) : (file: string) => !isIgnored(file);
  return (file) => isEntry(file) || isListed(file);
}

/** For the rules of an ignore file in this folder. */
function matcherOf(folder: string, text: string): (file: string) => boolean {
  const rules = ignoreRules(text);
  return (file) => isWithin(folder, file) && rules.ignores(file.slice(fileIn(folder, "").length));
}
