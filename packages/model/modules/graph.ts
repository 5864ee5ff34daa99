// Which of the project's files a script loads. Asking parses each file on the way, once.
import { reachedFrom } from "#support/collections";
import { pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";
import { namesOwnCode, sourceOf } from "./resolver.js";

interface Edges {
  /** Static imports, and a `require` outside any function. */
  static: string[];
  /** What is loaded whenever it is. */
  certain: string[];
  /** Those, and what it loads later or never. */
  possible: string[];
  isBroken?: true;
}

/** The project's files that a script itself imports, at once or later. */
export function importsOf(registry: Registry, file: string): readonly string[] {
  return edgesOf(registry, file).possible;
}

export function staticImportsOf(registry: Registry, file: string): readonly string[] {
  return edgesOf(registry, file).static;
}

/** A file, and all that is loaded whenever it is. */
export function certainlyLoadedBy(registry: Registry, file: string): ReadonlySet<string> {
  return registry.memo(followCertain, file);
}

/** A file, and all that it may come to load. The list is complete unless it has a broken link. */
export function possiblyLoadedBy(registry: Registry, file: string): ReadonlySet<string> {
  return registry.memo(followPossible, file);
}

/** Whether any of those passes a test. It stops there, so the rest are not parsed. */
export function mayLoadOne(
  registry: Registry,
  start: string,
  isWanted: (file: string) => boolean,
): boolean {
  const files = new Set([start]);
  for (const file of files) {
    if (isWanted(file)) return true;
    for (const imported of importsOf(registry, file)) files.add(imported);
  }
  return false;
}

/** It does not parse, or imports code of the project's own that leads to no file. */
export function hasBrokenLink(registry: Registry, file: string): boolean {
  return edgesOf(registry, file).isBroken ?? false;
}

function followCertain(registry: Registry, start: string): Set<string> {
  return reachedFrom([start], (file) => edgesOf(registry, file).certain);
}

function followPossible(registry: Registry, start: string): Set<string> {
  return reachedFrom([start], (file) => importsOf(registry, file));
}

/** A keystroke changes no other file's imports, unless it is in a file that is new. */
function edgesOf(registry: Registry, file: string): Edges {
  const isAsSaved = !registry.isUnsaved(file) && registry.files === registry.saved.files;
  return (isAsSaved ? registry.saved : registry).memo(readEdges, file);
}

function readEdges(registry: Registry, file: string): Edges {
  const edges: Edges = { static: [], certain: [], possible: [] };
  const { script } = registry.facts(file);
  if (!script && registry.hasMark(file, "script")) edges.isBroken = true;
  for (const { specifier, typeOnly, deferred, isUnsure } of script?.imports ?? []) {
    if (typeOnly) continue;
    const module =
      registry.resolve(file, specifier) ??
      (specifier.includes("./") ? sourceOf(registry, pathFrom(file, specifier)) : undefined);
    if (module !== undefined) {
      edges.possible.push(module);
      if (!deferred) edges.static.push(module);
      if (!isUnsure) edges.certain.push(module);
    } else if (namesOwnCode(registry, file, specifier)) edges.isBroken = true;
  }
  return edges;
}
