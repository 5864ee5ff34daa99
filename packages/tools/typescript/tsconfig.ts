import path from "node:path";
import { firstOf, groupBy, isRecord } from "#support/collections";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { jsonAt } from "../json-files.js";
import { packagesNamed, splitSpecifier } from "../npm/packages.js";
import type { Repository } from "../repository.js";
import { matchPattern } from "./patterns.js";

/** A configuration's compiler options, with those that it extends. Folders are project paths. */
export interface Tsconfig {
  file: string;
  module?: string;
  moduleResolution?: string;
  allowJs?: boolean;
  noEmit?: boolean;
  baseUrl?: string;
  paths?: { table: Record<string, unknown>; folder: string };
  rootDir?: string;
  outDir?: string;
}

/** The nearest `tsconfig.json` or `jsconfig.json`. */
export function tsconfigFor(repository: Repository, file: string): Tsconfig | undefined {
  return repository.saved.memo(nearestTo, folderOf(file));
}

/** The places that `paths` gives for a specifier, best first. */
export function aliasTargets(config: Tsconfig | undefined, specifier: string): string[] {
  const match = config?.paths && matchPattern(config.paths.table, specifier);
  return (Array.isArray(match?.value) ? (match.value as unknown[]) : [])
    .filter((target) => typeof target === "string")
    .map((target) => target.replace("*", () => match?.star ?? ""))
    .map((target) => path.posix.join(config?.baseUrl ?? config?.paths?.folder ?? "", target));
}

/** Each file that `paths` names, and each folder below which one of its patterns leads. */
export function aliasedPlaces(config: Tsconfig | undefined): string[] {
  return Object.keys(config?.paths?.table ?? {})
    .flatMap((pattern) => aliasTargets(config, pattern.replace("*", "**")))
    .map((target) => target.replace(/\/?\*.*/, ""));
}

/** The folder that the output mirrors. With no `rootDir`, it is the one that all sources share. */
export function sourceRootOf(repository: Repository, config: Tsconfig): string | undefined {
  if (config.rootDir !== undefined || config.outDir === undefined || config.noEmit)
    return config.rootDir;
  const [only, ...others] = [jsonAt(repository, config.file)?.include].flat();
  return typeof only === "string" && others.length === 0
    ? folderFrom(folderOf(config.file), only.replace(/\/?\*.*/, ""))
    : undefined;
}

/** Where the source of an emitted file would be, by each configuration above it that emits there. */
export function emittedFrom(repository: Repository, built: string): string[] {
  const { saved } = repository;
  return foldersUpFrom(folderOf(built))
    .flatMap((folder) => saved.memo(configsByFolder).get(folder) ?? [])
    .flatMap((file) => {
      const config = saved.memo(tsconfigAt, file);
      if (!config.outDir || !isWithin(config.outDir, built)) return [];
      const root = sourceRootOf(saved, config);
      const roots = root === undefined ? [fileIn(folderOf(file), "src"), folderOf(file)] : [root];
      const inside = built.slice(config.outDir.length + 1);
      return roots.map((folder) => fileIn(folder, inside));
    });
}

/**
 * The configuration at a path, if it lists no file and refers to others. With `searches`, the path
 * is a working folder, and the folders above it are tried too.
 */
export function onlyReferences(
  repository: Repository,
  place: string,
  searches: boolean,
): string | undefined {
  const folders = searches ? foldersUpFrom(place) : [place];
  const file = [place, ...folders.map((folder) => fileIn(folder, "tsconfig.json"))].find((each) =>
    repository.has(each),
  );
  if (file === undefined) return undefined;
  const isEmpty = (list: "files" | "include", from: string, depth = 0): boolean => {
    const json = jsonAt(repository, from);
    if (!json || depth > 10) return false;
    if (json[list] !== undefined) return Array.isArray(json[list]) && json[list].length === 0;
    return [json.extends ?? []].flat().every((specifier) => {
      const base = locate(repository, folderOf(from), specifier);
      return base !== undefined && isEmpty(list, base, depth + 1);
    });
  };
  const { files, include, references } = jsonAt(repository, file) ?? {};
  const refers = Array.isArray(references) && references.length > 0;
  const isIdle = refers && (files ?? include) && isEmpty("files", file) && isEmpty("include", file);
  // A folder that is not here may be made, or checked out, with a configuration of its own.
  return isIdle && repository.files.some((each) => isWithin(place, each)) ? file : undefined;
}

function configsByFolder({ files }: Repository): Map<string, string[]> {
  return groupBy(
    files.filter((file) => file.endsWith(".json") && baseName(file).startsWith("tsconfig")),
    folderOf,
  );
}

function nearestTo(repository: Repository, folder: string): Tsconfig | undefined {
  const file = ["tsconfig.json", "jsconfig.json"]
    .map((name) => fileIn(folder, name))
    .find((name) => repository.has(name));
  if (file === undefined) return folder === "" ? undefined : tsconfigFor(repository, folder);
  const config = repository.memo(tsconfigAt, file);
  if (config.paths) return config;
  // A solution file leaves its aliases to the configurations beside it.
  const beside = firstOf([jsonAt(repository, file)?.references].flat(), (reference) => {
    const other = isRecord(reference) ? locate(repository, folder, reference.path) : undefined;
    const found = other && folderOf(other) === folder && repository.memo(tsconfigAt, other);
    return found && found.paths ? found : undefined;
  });
  return beside ? { ...config, baseUrl: beside.baseUrl, paths: beside.paths } : config;
}

function tsconfigAt(repository: Repository, file: string): Tsconfig {
  return { ...optionsOf(repository, file, []), file };
}

function optionsOf(repository: Repository, file: string, seen: string[]): Partial<Tsconfig> {
  const json = seen.includes(file) ? undefined : jsonAt(repository, file);
  const folder = folderOf(file);
  const options: Partial<Tsconfig> = {};
  for (const specifier of [json?.extends].flat()) {
    const base = locate(repository, folder, specifier);
    if (base !== undefined) Object.assign(options, optionsOf(repository, base, [...seen, file]));
  }
  const own = isRecord(json?.compilerOptions) ? json.compilerOptions : {};
  for (const name of ["module", "moduleResolution"] as const)
    if (typeof own[name] === "string") options[name] = own[name].toLowerCase();
  for (const name of ["allowJs", "noEmit"] as const)
    if (typeof own[name] === "boolean") options[name] = own[name];
  for (const name of ["baseUrl", "rootDir", "outDir"] as const) {
    if (typeof own[name] !== "string") continue;
    // `${configDir}` is the folder of the configuration that extends the others.
    const inLeaf = own[name].replace("${configDir}", ".");
    options[name] = folderFrom(inLeaf === own[name] ? folder : folderOf(seen[0] ?? file), inLeaf);
  }
  if (isRecord(own.paths)) options.paths = { table: own.paths, folder };
  return options;
}

function folderFrom(folder: string, relative: string): string {
  return path.posix.join(folder, relative).replace(/^\.\/?$|\/$/, "");
}

/** The configuration that one in `folder` means by an entry of `extends` or `references`. */
function locate(repository: Repository, folder: string, specifier: unknown): string | undefined {
  if (typeof specifier !== "string") return undefined;
  const { name, subpath } = splitSpecifier(specifier);
  const places = [
    path.posix.join(folder, specifier),
    ...packagesNamed(repository, name).map((found) => path.posix.join(found.folder, subpath)),
  ];
  return places
    .flatMap((place) => [place, `${place}.json`, path.posix.join(place, "tsconfig.json")])
    .find((file) => repository.has(file));
}
