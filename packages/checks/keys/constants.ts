// Which of a key's constants a file could use.
import { type Constant, keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { isTestFile } from "#sources/test-paths";
import { sharedFolders } from "#support/paths";
import { dependsOn, packageOf } from "#tools/npm/packages";
import { exportPathsOf, importedRoutes, publicRoutes } from "./routes.js";

/** The constant that a file should use for a key: an exported one if there is one, and the nearest. */
export function constantFor(registry: Registry, file: string, key: string): Constant | undefined {
  const rank = (constant: Constant): number =>
    (isExported(registry, constant) ? (isImportable(registry, file, constant) ? 2000 : 1000) : 0) +
    sharedFolders(file, constant.file);
  return keysOf(registry)
    .constantsOf(key)
    .filter((constant) => isInReach(registry, file, constant))
    .toSorted((a, b) => rank(b) - rank(a))[0];
}

export function isExported(registry: Registry, constant: Constant): boolean {
  return exportPathsOf(registry, constant).length > 0;
}

/** Whether an exported constant's package lets this file have it. */
export function isImportable(registry: Registry, file: string, constant: Constant): boolean {
  return (
    packageOf(registry, file) === packageOf(registry, constant.file) ||
    publicRoutes(registry, file, constant).length > 0 ||
    importedRoutes(registry, file, constant).length > 0
  );
}

function isInReach(registry: Registry, file: string, constant: Constant): boolean {
  // Product code must not come to depend on a test, and nothing can import a test file.
  if (registry.hasMark(constant.file, "test")) {
    if (!registry.hasMark(file, "test") || isTestFile(constant.file)) return false;
  }
  const [own, theirs] = [packageOf(registry, file), packageOf(registry, constant.file)];
  return own === theirs || (own !== undefined && theirs !== undefined && dependsOn(own, theirs));
}
