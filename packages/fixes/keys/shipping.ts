// A new import is safe only if the module is sure to be wherever the file is taken.
import { isNamedDockerfile } from "#facts/dockerfile";
import { isNamedAsTest } from "#facts/test-paths";
import { importsOf } from "#registry/imports/graph";
import { type Package, packageOf } from "#registry/imports/packages";
import { textOf } from "#registry/texts";
import type { Registry } from "#registry/types";
import { append } from "#support/collections";
import { pathMatcher } from "#support/globs";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin, sharedEnding } from "#support/paths";
import type { Hazard } from "./hazards.js";
import { closureOf } from "./module-graph.js";
import { kindByPath } from "./origin.js";
import { isToolConfig } from "./specifiers.js";

const UNIT_FILE = /^(?:project\.json|action\.ya?ml|function\.json|serverless\.ya?ml|fly\.toml)$/;
const TELLS_OF_PATHS = /\.(?:html?|tf|mk)$|(?:^|\/)(?:Makefile|[jJ]ustfile|serverless\.ya?ml)$/;
const RUNS = /(?<![\w./-])(?:node|nodemon|tsx|ts-node|bun|deno|tsc|eslint|vitest|jest)(?![\w.:/-])/;
const COPIES = /\b(?:COPY|ADD|cp|scp|rsync|zip|tar|mv|cat|curl)\b|\s(?:-v|--volume|--mount|<)\s/;
const PATH = /[\w@*.~/[\]-]+/g;
const EXTENSION = /\.[cm]?[jt]sx?$/;

/** Tests are not asked about: they run in the checkout, where everything is. */
export function hazardOfShipping(
  registry: Registry,
  file: string,
  module: string,
): Hazard | undefined {
  const apart: Hazard = { id: "apart", data: { module } };
  const own = packageOf(registry, file);
  if (kindByPath(registry, module) !== undefined) return apart;
  if (isNamedAsTest(file)) return undefined;
  const isLocal = own === packageOf(registry, module);
  const modules = isLocal ? [...closureOf(registry, module).modules] : [];
  // The file, and the folders that hold it but not all that it would need of its package.
  const folders = foldersUpFrom(folderOf(file));
  const alone = [file, ...folders.filter((folder) => !modules.every((it) => isWithin(folder, it)))];
  const place = alone.map((each) => whereTaken(registry, each)).find(Boolean);
  if (place !== undefined) return { id: "takenAlone", data: { place } };
  if (!isLocal) return undefined;
  const isPublished = own && registry.memo(publishedBy, own);
  if (isPublished?.(file) && !modules.every(isPublished))
    return { id: "unpublished", data: { module } };
  const isTooling =
    registry.hasMark(file, "test") ||
    (isToolConfig(file) && folderOf(file) === (own?.folder ?? ""));
  return isTooling || isInOneTree(registry, file, module) ? undefined : apart;
}

/** Both lie under one top folder of their package, or the file already loads from the other's. */
function isInOneTree(registry: Registry, file: string, module: string): boolean {
  const { length } = fileIn(packageOf(registry, file)?.folder ?? "", "");
  const treeOf = (each: string): string => each.slice(0, each.indexOf("/", length) + 1);
  return [file, ...importsOf(registry, file)].some((each) => treeOf(each) === treeOf(module));
}

function publishedBy(registry: Registry, { folder, manifest }: Package): (file: string) => boolean {
  if (manifest.private === true) return () => false;
  const globsOf = (patterns: readonly unknown[]): string[] =>
    patterns
      .filter((pattern) => typeof pattern === "string")
      .map((pattern) => pattern.replace(/^(!?)\.?\/?(?<=^!?|\/)/, `$1${fileIn(folder, "")}`));
  const { files, bin, main } = manifest;
  const bins = typeof bin === "object" && bin ? (Object.values(bin) as unknown[]) : [bin];
  const isEntry = pathMatcher(globsOf([main, ...bins]));
  if (Array.isArray(files)) {
    const isListed = pathMatcher(globsOf(files));
    return (file) => isEntry(file) || isListed(file);
  }
  const rules = textOf(registry, fileIn(folder, ".npmignore")).match(/^[^#\s]\S*/gm) ?? [];
  const isIgnored = pathMatcher(
    globsOf(rules.map((rule) => rule.replace(/^(!?)(?=[^/!]+\/?$)/, "$1**/"))),
  );
  return (file) => isEntry(file) || !isIgnored(file);
}

interface Naming {
  /** The folder that it can speak of. */
  scope: string;
  path: string;
  place: string;
}

/** Where a file or folder is built as a unit, or is named for anything but running it in place. */
function whereTaken(registry: Registry, place: string): string | undefined {
  const { units, namings } = registry.saved.memo(indexDeployments);
  const wanted = asSource(place);
  const isMeant = ({ scope, path }: Naming): boolean =>
    isWithin(scope, place) &&
    sharedEnding(path, wanted) >= Math.min(path.split("/").length, wanted.split("/").length, 2);
  return units.get(place) ?? namings.get(baseName(wanted))?.find(isMeant)?.place;
}

function indexDeployments(registry: Registry): {
  units: Map<string, string>;
  namings: Map<string, Naming[]>;
} {
  const units = new Map<string, string>();
  const namings = new Map<string, Naming[]>();
  for (const file of registry.files) {
    if (UNIT_FILE.test(baseName(file)) || isNamedDockerfile(file)) units.set(folderOf(file), file);
    commandsIn(registry, file).forEach((line, index) => {
      const copies = COPIES.test(line);
      if (/^\s*#/.test(line) || (!copies && RUNS.test(line))) return;
      for (const word of line.match(PATH) ?? []) {
        if (!copies && !word.includes("/") && !EXTENSION.test(word)) continue;
        const path = asSource(word.replace(/^[./~]*\/|\/[^/]*\*.*|\/\.?$/g, ""));
        const isManifest = baseName(file) === "package.json";
        const scope = isManifest && !word.startsWith("..") ? folderOf(file) : "";
        const place = isManifest ? file : `${file}:${index + 1}`;
        append(namings, baseName(path), { scope, path, place });
      }
    });
  }
  return { units, namings };
}

function commandsIn(registry: Registry, file: string): string[] {
  if (baseName(file) === "package.json")
    return Object.values(packageOf(registry, file)?.manifest.scripts ?? {}).map(String);
  const counts = registry.hasMark(file, "format") || TELLS_OF_PATHS.test(file);
  return counts ? (registry.text(file) ?? "").split("\n") : [];
}

/** What is taken may be the compiled file. */
function asSource(path: string): string {
  return path.replace(EXTENSION, ".js").replace(/(?<=^|\/)(?:dist|build|out)(?=\/)/, "src");
}
