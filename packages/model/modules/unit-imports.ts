// The imports by which one deployable unit uses another that no manifest ties it to, as an Nx
// application does a library. The text narrows the search, so that few files are parsed.
import { isToolConfig } from "#sources/test-paths";
import { append, groupBy, remember } from "#support/collections";
import { isWithin, pathFrom } from "#support/paths";
import { packageOf } from "#tools/npm/packages";
import { aliasedPlaces, tsconfigFor } from "#tools/typescript/tsconfig";
import type { Registry } from "../registry.js";
import { unitOf } from "../units.js";

export interface UnitImport {
  importer: string;
  specifier: string;
  /** The file of the other unit. */
  module: string;
}

const MAY_IMPORT = /(?:from|import|require)\s*\(?\s*["']([^"'\n]+)/g;

/**
 * How a file's unit loads the unit of `other`: one import for each module. What only its tests and
 * tools load does not count for its product.
 */
export function importsBetween(registry: Registry, file: string, other: string): UnitImport[] {
  const [own, theirs] = [unitOf(registry, file), unitOf(registry, other)];
  const forProduct = isNoTestOrTool(registry, file);
  return remember(registry.memo(answers), [file, theirs].join("\0"), () => {
    // Packages that only a relative path could join are rare, and not worth reading every file for.
    const mayBeJoined =
      packageOf(registry, file) === packageOf(registry, other) ||
      aliasedPlaces(tsconfigFor(registry, file)).some(
        (place) => isWithin(place, theirs) || unitOf(registry, `${place}/`) === theirs,
      );
    const candidates = [
      ...importsOut(registry, file).filter(({ module }) => unitOf(registry, module) === theirs),
      ...((mayBeJoined && registry.saved.memo(candidatesByUnit, own).get(theirs)) || []),
    ].filter(
      ({ importer }) => importer === file || !forProduct || isNoTestOrTool(registry, importer),
    );
    return [...groupBy(candidates, ({ module }) => module).values()].flatMap(
      (same) => same.find((candidate) => isLoaded(registry, candidate)) ?? [],
    );
  });
}

function answers(): Map<string, UnitImport[]> {
  return new Map();
}

function isNoTestOrTool(registry: Registry, file: string): boolean {
  return !registry.hasMark(file, "test") && !isToolConfig(file);
}

function isLoaded(registry: Registry, { importer, specifier }: UnitImport): boolean {
  const imports = registry.facts(importer).script?.imports ?? [];
  return imports.some((each) => each.specifier === specifier && !each.typeOnly);
}

function candidatesByUnit(registry: Registry, unit: string): Map<string, UnitImport[]> {
  const candidates = new Map<string, UnitImport[]>();
  for (const file of registry.filesMarked("script")) {
    if (!isWithin(unit, file) || unitOf(registry, file) !== unit) continue;
    for (const found of importsOut(registry, file))
      append(candidates, unitOf(registry, found.module), found);
  }
  return candidates;
}

function importsOut(registry: Registry, importer: string): UnitImport[] {
  const own = unitOf(registry, importer);
  return registry.captures(importer, MAY_IMPORT).flatMap((specifier) => {
    // Most imports stay at home, and their paths show it sooner than the resolver.
    const place = specifier.startsWith(".") && pathFrom(importer, specifier);
    if (place && unitOf(registry, `${place}/`) === own) return [];
    const module = registry.resolve(importer, specifier);
    const isOut =
      module !== undefined &&
      registry.hasMark(module, "script") &&
      unitOf(registry, module) !== own;
    return isOut ? { importer, specifier, module } : [];
  });
}
