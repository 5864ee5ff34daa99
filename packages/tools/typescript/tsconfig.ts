import path from "node:path";
import { isRecord } from "#support/collections";
import { fileIn, folderOf } from "#support/paths";
import { jsonAt } from "../json-files.js";
import { packagesNamed, splitSpecifier } from "../npm/packages.js";
import type { Repository } from "../repository.js";
import { matchPattern } from "./patterns.js";

/** How a `tsconfig.json` maps specifiers. Folders are project paths. */
export interface Aliases {
  baseUrl?: string;
  paths?: { table: Record<string, unknown>; folder: string };
}

/** The places that `paths` and `baseUrl` give for a specifier, best first. */
export function aliasTargets(repository: Repository, from: string, specifier: string): string[] {
  const { baseUrl, paths } = aliasesFor(repository, from);
  const match = paths && matchPattern(paths.table, specifier);
  const targets = (Array.isArray(match?.value) ? (match.value as unknown[]) : [])
    .filter((target) => typeof target === "string")
    .map((target) => target.replace("*", () => match?.star ?? ""))
    .map((target) => path.posix.join(baseUrl ?? paths?.folder ?? "", target));
  return baseUrl === undefined ? targets : [...targets, path.posix.join(baseUrl, specifier)];
}

export function aliasesFor(repository: Repository, file: string): Aliases {
  return repository.saved.memo(aliasesIn, folderOf(file));
}

function aliasesIn(repository: Repository, folder: string): Aliases {
  const config = ["tsconfig.json", "jsconfig.json"]
    .map((name) => fileIn(folder, name))
    .find((name) => repository.has(name));
  if (config !== undefined) return readAliases(repository, config, new Set());
  return folder === "" ? {} : aliasesFor(repository, folder);
}

function readAliases(repository: Repository, file: string, seen: Set<string>): Aliases {
  const json = seen.has(file) ? undefined : jsonAt(repository, file);
  if (!json) return {};
  seen.add(file);
  const folder = folderOf(file);
  const read = (other: unknown): Aliases => {
    const found = typeof other === "string" ? locateTsconfig(repository, folder, other) : undefined;
    return found === undefined ? {} : readAliases(repository, found, seen);
  };
  const aliases = [json.extends]
    .flat()
    .reduce<Aliases>((all, base) => ({ ...all, ...read(base) }), {});
  const { baseUrl, paths } = isRecord(json.compilerOptions) ? json.compilerOptions : {};
  if (typeof baseUrl === "string") aliases.baseUrl = path.posix.join(folder, baseUrl);
  if (isRecord(paths)) aliases.paths = { table: paths, folder };
  if (aliases.paths || !Array.isArray(json.references)) return aliases;
  // A solution file leaves its settings to the configurations beside it.
  const beside = json.references
    .map((reference: unknown) => (isRecord(reference) ? reference.path : undefined))
    .filter((other) => typeof other === "string" && /^(?:\.\/)?[^/]+\.json$/.test(other));
  return beside.map(read).find((other) => other.paths) ?? aliases;
}

/** The configuration that one in `folder` means by an entry of `extends` or `references`. */
export function locateTsconfig(
  repository: Repository,
  folder: string,
  specifier: string,
): string | undefined {
  const { name, subpath } = splitSpecifier(specifier);
  const places = [
    path.posix.join(folder, specifier),
    ...packagesNamed(repository, name).map((found) => path.posix.join(found.folder, subpath)),
  ];
  return places
    .flatMap((place) => [place, `${place}.json`, path.posix.join(place, "tsconfig.json")])
    .find((file) => repository.has(file));
}
