// A deployable unit is what is built and shipped together: a package, an Nx project, a project in
// another language, or a folder with a Dockerfile and sources of its own. It is known by its folder.
import { isNamedDockerfile } from "#formats/dockerfile";
import { reachedFrom } from "#support/collections";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { allPackages, dependenciesOf, packagesNamed } from "#tools/npm/packages";
import { pythonDependencies } from "#tools/python/projects";
import { aliasedPlaces, tsconfigFor } from "#tools/typescript/tsconfig";
import type { Registry } from "./registry.js";

const MANIFEST =
  /^(?:project\.json|deno\.jsonc?|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs|.+\.csproj)$/;

export function unitOf(registry: Registry, file: string): string {
  const units = registry.saved.memo(findUnits);
  return foldersUpFrom(folderOf(file)).find((folder) => units.has(folder)) ?? "";
}

export function unitsWithin(registry: Registry, folder: string): string[] {
  return [...registry.saved.memo(findUnits)].filter((unit) => isWithin(folder, unit));
}

/** A unit, and the units that its manifest depends on or its path aliases lead to, directly or not. */
export function unitsUsedBy(registry: Registry, unit: string): ReadonlySet<string> {
  return registry.saved.memo(findUsed, unit);
}

function findUnits(registry: Registry): Set<string> {
  const withSources = new Set(
    registry.filesMarked("script").flatMap((file) => foldersUpFrom(folderOf(file))),
  );
  const marksUnit = (file: string): boolean =>
    MANIFEST.test(baseName(file)) || (isNamedDockerfile(file) && withSources.has(folderOf(file)));
  return new Set([
    ...allPackages(registry).map(({ folder }) => folder),
    ...registry.files.filter(marksUnit).map(folderOf),
  ]);
}

function findUsed(registry: Registry, unit: string): Set<string> {
  return reachedFrom([unit], (folder) => registry.memo(findUsedDirectly, folder));
}

function findUsedDirectly(registry: Registry, unit: string): string[] {
  const packages = allPackages(registry)
    .filter(({ folder }) => folder === unit)
    .flatMap(dependenciesOf)
    .flatMap((name) => packagesNamed(registry, name));
  const aliased = aliasedPlaces(tsconfigFor(registry, fileIn(unit, "-"))).flatMap((place) => [
    unitOf(registry, fileIn(place, "-")),
    ...unitsWithin(registry, place),
  ]);
  // With only a Dockerfile to mark it, a unit shares code with the one around it by relative paths.
  const hasManifest = ["package.json", "project.json"].some((name) =>
    registry.has(fileIn(unit, name)),
  );
  return [
    ...packages.map(({ folder }) => folder),
    ...aliased,
    ...pythonDependencies(registry, unit),
    ...(hasManifest ? [] : [unitOf(registry, unit)]),
  ];
}

/** Whether this file is a script, or this folder has one at any depth. */
export function holdsScripts(registry: Registry, path: string): boolean {
  return registry.saved.memo(findScript, path);
}

function findScript(registry: Registry, path: string): boolean {
  return registry.filesMarked("script").some((file) => isWithin(path, file));
}
