// Which of a key's constants a file could use.
import { type Constant, keysOf } from "#model/keys/keys";
import {
  exportPathsOf,
  importedRoutes,
  isInReach,
  isOpenToPaths,
  routesAcross,
} from "#model/modules/routes";
import type { Registry } from "#model/registry";
import { isTestFile } from "#sources/test-paths";
import { sharedFolders } from "#support/paths";

/** The constant that a file should use for a key: an exported one if there is one, and the nearest. */
export function constantFor(registry: Registry, file: string, key: string): Constant | undefined {
  const rank = (constant: Constant): number =>
    (isExported(registry, constant) ? (isImportable(registry, file, constant) ? 2000 : 1000) : 0) +
    sharedFolders(file, constant.file);
  return keysOf(registry)
    .constantsOf(key)
    .filter((constant) => isHeldAgainst(registry, file, constant))
    .toSorted((a, b) => rank(b) - rank(a))[0];
}

export function isExported(registry: Registry, constant: Constant): boolean {
  return exportPathsOf(registry, constant).length > 0;
}

/** Whether an exported constant's package or library lets this file have it. */
export function isImportable(registry: Registry, file: string, constant: Constant): boolean {
  return (
    isOpenToPaths(registry, file, constant) ||
    routesAcross(registry, file, constant).length > 0 ||
    importedRoutes(registry, file, constant).length > 0
  );
}

function isHeldAgainst(registry: Registry, file: string, constant: Constant): boolean {
  const isTest = registry.hasMark(file, "test");
  // Product code must not come to depend on a test, and nothing can import a test file.
  if (registry.hasMark(constant.file, "test") && (!isTest || isTestFile(constant.file)))
    return false;
  // A test is no reason to make a private name public.
  const needsExport = isTest && registry.config.keys.retyped === "importable";
  if (needsExport && !isExported(registry, constant)) return false;
  return (
    isInReach(registry, file, constant) && (!needsExport || isImportable(registry, file, constant))
  );
}
