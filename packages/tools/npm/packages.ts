import { firstOf, groupBy, isRecord } from "#support/collections";
import { baseName, folderOf, foldersUpFrom } from "#support/paths";
import { jsonAt } from "../json-files.js";
import type { Repository } from "../repository.js";
import { matchPattern } from "../typescript/patterns.js";

const DEPENDENCY_TABLES = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];

/** A folder of the project that has a `package.json`. */
export interface Package {
  folder: string;
  name: string | undefined;
  manifest: Record<string, unknown>;
}

/** The nearest package. A manifest that only sets the module type does not make one. */
export function packageOf(repository: Repository, file: string): Package | undefined {
  const { byFolder } = repository.saved.memo(indexPackages);
  return firstOf(foldersUpFrom(folderOf(file)), (folder) => byFolder.get(folder));
}

export function allPackages(repository: Repository): readonly Package[] {
  return [...repository.saved.memo(indexPackages).byFolder.values()];
}

export function packagesNamed(repository: Repository, name: string): readonly Package[] {
  return repository.saved.memo(indexPackages).byName.get(name) ?? [];
}

/** `@scope/name/sub` is the package `@scope/name` and its subpath `./sub`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "";
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

export function dependsOn({ manifest }: Package, { name }: Package): boolean {
  return DEPENDENCY_TABLES.some((table) => {
    const dependencies = manifest[table];
    return name !== undefined && isRecord(dependencies) && Object.hasOwn(dependencies, name);
  });
}

export function dependenciesOf({ manifest }: Package): string[] {
  return DEPENDENCY_TABLES.flatMap((table) => Object.keys(manifest[table] ?? {}));
}

/** Every file that an `exports` or `imports` map gives for a subpath, under any condition. */
export function targetsOf(map: unknown, subpath: string): string[] {
  const hasSubpaths = isRecord(map) && Object.keys(map).some((key) => /^[.#]/.test(key));
  const match = matchPattern(hasSubpaths ? map : { ".": map }, subpath);
  return match
    ? leavesOf(match.value).map((target) => target.replaceAll("*", () => match.star))
    : [];
}

function leavesOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

function indexPackages(repository: Repository): {
  byFolder: Map<string, Package>;
  byName: Map<string | undefined, Package[]>;
} {
  const packages = repository.files
    .filter((file) => baseName(file) === "package.json")
    .map((file): Package => {
      const manifest = jsonAt(repository, file) ?? {};
      const name = typeof manifest.name === "string" ? manifest.name : undefined;
      return { folder: folderOf(file), name, manifest };
    })
    .filter(
      ({ folder, manifest }) =>
        folder === "" || Object.keys(manifest).some((key) => key !== "type"),
    );
  return {
    byFolder: new Map(packages.map((found) => [found.folder, found])),
    byName: groupBy(packages, ({ name }) => name),
  };
}
