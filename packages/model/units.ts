// A deployable unit is what is built and shipped together: a package, an Nx project, a project in
// another language, or a folder with a Dockerfile and sources of its own. It is known by its folder.
import { isNamedDockerfile } from "#formats/dockerfile";
import { reachedFrom } from "#support/collections";
import { baseName, folderOf, foldersUpFrom } from "#support/paths";
import { allPackages, dependenciesOf, packagesNamed } from "#tools/npm/packages";
import type { Registry } from "./registry.js";

const MANIFEST =
  /^(?:project\.json|deno\.jsonc?|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs|.+\.csproj)$/;

export function unitOf(registry: Registry, file: string): string {
  const units = registry.saved.memo(findUnits);
  return foldersUpFrom(folderOf(file)).find((folder) => units.has(folder)) ?? "";
}

/** A unit, and the units that its manifest depends on, directly or not. */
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
  return reachedFrom([unit], (folder) =>
    allPackages(registry)
      .filter((each) => each.folder === folder)
      .flatMap(dependenciesOf)
      .flatMap((name) => packagesNamed(registry, name).map((each) => each.folder)),
  );
}
