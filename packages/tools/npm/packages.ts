import { resolve } from "resolve.exports";
import { firstOf, groupBy, isRecord } from "#support/collections";
import { baseName, folderOf, foldersUpFrom } from "#support/paths";
import { jsonAt, jsonHolder } from "../json-files.js";
import type { Repository } from "../repository.js";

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
  const { byFolder } = jsonHolder(repository).memo(indexPackages);
  return firstOf(foldersUpFrom(folderOf(file)), (folder) => byFolder.get(folder));
}

export function allPackages(repository: Repository): readonly Package[] {
  return [...jsonHolder(repository).memo(indexPackages).byFolder.values()];
}

export function packagesNamed(repository: Repository, name: string): readonly Package[] {
  return jsonHolder(repository).memo(indexPackages).byName.get(name) ?? [];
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

/**
 * What `exports` gives for `./sub`, or `imports` for `#name`. Which conditions a loader sets is not
 * known, so all hold but `types`.
 */
export function targetsOf({ manifest }: Package, subpath: string): string[] {
  const conditions = keysWithin([manifest.exports, manifest.imports]).filter(
    (key) => !key.startsWith("types"),
  );
  try {
    return resolve(manifest, subpath, { conditions }) ?? [];
  } catch {
    // The library throws for a subpath that the map leaves out.
    return [];
  }
}

function keysWithin(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return [...Object.keys(value), ...Object.values(value).flatMap(keysWithin)];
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
