// Whether a file can reach a constant, and through which imports other than a path to its module.
import path from "node:path";
import { isRecord, remember } from "#support/collections";
import { dependsOn, type Package, packageOf, targetsOf } from "#tools/npm/packages";
import { tsconfigFor } from "#tools/typescript/tsconfig";
import { type Constant, keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";
import { unitOf } from "../units.js";
import { importsOf } from "./graph.js";
import { mayExport, resolveSymbol } from "./symbols.js";
import { importsBetween } from "./unit-imports.js";

export interface Route {
  specifier: string;
  /** The file that the specifier names: the constant's own, or one that exports it again. */
  module: string;
  /** An export of that module, then its members. */
  path: string[];
  /** Another file of the unit that imports by this specifier. */
  importer?: string;
}

export const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/;

/** Whether a file's deployable unit holds a constant, depends on the one that does, or imports it. */
export function isInReach(registry: Registry, file: string, constant: Constant): boolean {
  if (registry.hasMark(file, "python") || registry.hasMark(constant.file, "python"))
    return isOpenToPython(registry, file, constant);
  return (
    unitOf(registry, file) === unitOf(registry, constant.file) ||
    isDependency(registry, file, constant) ||
    importsBetween(registry, file, constant.file).length > 0
  );
}

/** Both are Python, and in one unit or in two that an import joins. */
function isOpenToPython(registry: Registry, file: string, constant: Constant): boolean {
  const isTheirs = (each: string): boolean =>
    unitOf(registry, each) === unitOf(registry, constant.file);
  const arePython = registry.hasMark(file, "python") && registry.hasMark(constant.file, "python");
  return arePython && (isTheirs(file) || importsOf(registry, file).some(isTheirs));
}

/** A manifest does not speak for the units within its package, nor for those within the other. */
function isDependency(registry: Registry, file: string, constant: Constant): boolean {
  const [own, theirs] = [file, constant.file].map((each) => {
    const found = packageOf(registry, each);
    return found?.folder === unitOf(registry, each) ? found : undefined;
  });
  return own !== undefined && theirs !== undefined && dependsOn(own, theirs);
}

/** Whether a file may name the constant's module by its path, and not only by an entry point. */
export function isOpenToPaths(registry: Registry, file: string, constant: Constant): boolean {
  if (registry.hasMark(file, "python")) return isOpenToPython(registry, file, constant);
  if (unitOf(registry, file) === unitOf(registry, constant.file)) return true;
  if (packageOf(registry, file) !== packageOf(registry, constant.file)) return false;
  const entries = tsconfigFor(registry, file)?.paths?.table ?? {};
  return importsBetween(registry, file, constant.file).some(
    ({ specifier }) => !Object.hasOwn(entries, specifier),
  );
}

/** The routes into another unit: by the aliases that this one uses, or by that one's package. */
export function routesAcross(registry: Registry, file: string, constant: Constant): Route[] {
  if (unitOf(registry, file) === unitOf(registry, constant.file)) return [];
  if (isDependency(registry, file, constant)) return publicRoutes(registry, file, constant);
  const inUse = importsBetween(registry, file, constant.file).flatMap(({ importer, specifier }) => {
    const route = specifier.startsWith(".")
      ? undefined
      : routeThrough(registry, file, specifier, constant);
    return route ? { ...route, importer } : [];
  });
  return [...inUse, ...publicRoutes(registry, file, constant)];
}

/** The exports of a constant's own module that lead to it, each with the members that follow. */
export function exportPathsOf(registry: Registry, { file, name, hidden }: Constant): string[][] {
  const links = hidden ? [] : (registry.facts(file).script?.exports ?? []);
  return links
    .filter(({ to }) => to.from === undefined && `${name}.`.startsWith(`${to.path.join(".")}.`))
    .map((link) => [link.name, ...name.split(".").slice(link.to.path.length)])
    .sort((a, b) => Number(a[0] === "default") - Number(b[0] === "default"));
}

/** The route through a specifier, if the registry agrees that it ends at the constant. */
export function routeThrough(
  registry: Registry,
  file: string,
  specifier: string,
  constant: Constant,
): Route | undefined {
  const module = registry.resolve(file, specifier);
  const own = exportPathsOf(registry, constant);
  if (module === undefined || !own.some(([name = ""]) => mayExport(registry, module, name)))
    return undefined;
  const renamed = (registry.facts(module).script?.exports ?? []).flatMap(({ name, to }) =>
    own
      .filter((names) => to.from !== undefined && to.path.every((part, at) => part === names[at]))
      .map((names) => [name, ...names.slice(to.path.length)]),
  );
  const found = [...own, ...renamed].find((names) => {
    const symbol = resolveSymbol(registry, file, { from: specifier, path: names });
    return symbol?.file === constant.file && symbol.name === constant.name;
  });
  return found && { specifier, module, path: found };
}

/** The routes through what a file already imports, the constant's own module first. */
export function importedRoutes(registry: Registry, file: string, constant: Constant): Route[] {
  const home = packageOf(registry, constant.file);
  const specifiers = registry.facts(file).script?.imports.map(({ specifier }) => specifier);
  // Finding out what a module exports means parsing it, so only the likely ones are tried.
  const isLikely = (specifier: string): boolean => {
    const module = registry.resolve(file, specifier);
    if (module === undefined || packageOf(registry, module) !== home) return false;
    return module === constant.file || !specifier.startsWith(".") || BARREL.test(module);
  };
  return routesThrough(registry, file, [...new Set(specifiers)].filter(isLikely), constant);
}

const BARREL = /(?:^|\/)(?:index|mod|main|exports|\w*(?:const|key|env|config|name)\w*)\.[^/]+$/i;

/** The routes that the constant's package offers to other packages. */
function publicRoutes(registry: Registry, file: string, constant: Constant): Route[] {
  const [own, home] = [packageOf(registry, file), packageOf(registry, constant.file)];
  if (!home || home === own) return [];
  const known = remember(registry.memo(routeTable), constant, () => new Map<unknown, Route[]>());
  return remember(known, own, () =>
    routesThrough(registry, file, publicSpecifiers(registry, home, constant), constant),
  );
}

function routeTable(): Map<Constant, Map<unknown, Route[]>> {
  return new Map();
}

function routesThrough(
  registry: Registry,
  file: string,
  specifiers: readonly string[],
  constant: Constant,
): Route[] {
  const isDirect = ({ module }: Route): number => Number(module === constant.file);
  return specifiers
    .flatMap((specifier) => routeThrough(registry, file, specifier, constant) ?? [])
    .sort((a, b) => isDirect(b) - isDirect(a));
}

/** The specifiers of a package that may lead to one of its constants. */
export function publicSpecifiers(registry: Registry, home: Package, constant: Constant): string[] {
  const { name, folder, manifest } = home;
  if (name === undefined) return [];
  const inside = path.posix.relative(`/${folder}`, `/${constant.file}`);
  const inUse = keysOf(registry)
    .placesOf(constant.key)
    .filter(({ through }) => through !== undefined)
    .flatMap(({ file }) => registry.facts(file).script?.imports ?? [])
    .map(({ specifier }) => specifier)
    .filter((specifier) => specifier.startsWith(`${name}/`));
  const { exports, main } = manifest;
  const isSource = (entry: string): boolean => registry.has(path.posix.join(folder, entry));
  if (exports === undefined) {
    // Where a package is built, the paths of its source are not those that others import.
    const isBuilt = typeof main === "string" && !isSource(main);
    const hasEntry = routeThrough(registry, constant.file, name, constant) !== undefined;
    const deep = isBuilt || hasEntry ? [] : [`${name}/${inside.replace(/\.tsx?$/, "")}`];
    return [...new Set([...inUse, name, ...deep])];
  }
  const keys = isRecord(exports) ? Object.keys(exports).filter((key) => key.startsWith(".")) : [];
  const offered = (keys.length > 0 ? keys : ["."])
    .flatMap((key) => [...expansionsOf(key, inside, ""), ...expansionsOf(key, inside, ".js")])
    // A build's output seldom keeps the `src` folder.
    .filter(
      (key) => keys.includes(key) || !key.includes("/src/") || targetsOf(home, key).some(isSource),
    );
  return [...new Set([...inUse.map((specifier) => `.${specifier.slice(name.length)}`), ...offered])]
    .filter((key) => targetsOf(home, key).some(hasOneExtension))
    .map((key) => name + key.slice(1));
}

/** The resolver forgives a missing or a doubled extension, and Node does not. */
function hasOneExtension(target: string): boolean {
  return (
    SCRIPT_EXTENSION.test(target) && !SCRIPT_EXTENSION.test(target.replace(/(?:\.d)?\.\w+$/, ""))
  );
}

/** What a pattern such as `./lib/*` becomes with each ending of a file's path, shortest first. */
export function expansionsOf(pattern: string, file: string, extension: string): string[] {
  if (!pattern.includes("*")) return extension === "" ? [pattern] : [];
  const stem = file.replace(SCRIPT_EXTENSION, "");
  const stems = extension === "" && stem.endsWith("/index") ? [stem.slice(0, -6), stem] : [stem];
  return stems.flatMap((each) =>
    each
      .split("/")
      .map((_, index, parts) => parts.slice(-index - 1).join("/") + extension)
      .map((ending) => pattern.replace("*", () => ending)),
  );
}
