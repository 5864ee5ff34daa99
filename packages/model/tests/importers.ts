// Tests that are run because another file loads them.
import { isTestFile } from "#sources/test-paths";
import { append } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { baseName, folderOf, isWithin, pathFrom } from "#support/paths";
import { packageOf } from "#tools/npm/packages";
import { computedImportsOf } from "../keys/scripts.js";
import { importsOf } from "../modules/graph.js";
import type { Registry } from "../registry.js";

/** The last part of what a file imports. */
const IMPORTED = /(?:from|import|require)\s*\(?\s*["'](?:[^"'\n]*\/)?([^"'/\n]+)["']/g;
const IMPORTED_BY_PYTHON = /^[ \t]*(?:from|import) +((?:[\w.]+)(?: +import +[\w, ]+)?)/gm;
const LOADS_MANY = /(import\.meta\.glob|require\.context|(?:import|require)\(\s*[^"'\s])/g;
const STARTS_RUNNER =
  /(new Mocha\(|\b(?:startVitest|createVitest|runCLI)\(|\brun\(\{\s*(?:files|globPatterns)\b)/g;
/** Each pattern has the files read once more. */
const LOADS_OR_STARTS = new RegExp(`${LOADS_MANY.source}|${STARTS_RUNNER.source}`, "g");
const LISTS_FILES = /(readdir|\bglob)/g;

/** The test code, in any package, that imports a file. */
export function importersOf(registry: Registry, file: string): string[] {
  const stems = [
    stemOf(baseName(file)),
    ...(stemOf(baseName(file)) === "index" ? [baseName(folderOf(file))] : []),
  ];
  return stems
    .flatMap((stem) => registry.saved.memo(filesByImportedStem).get(stem) ?? [])
    .filter((each) => each !== file && importsOf(registry, each).includes(file));
}

/** Test code in its package that starts a runner or loads files by computed names, and so may load this one. */
export function loaderOf(registry: Registry, file: string): string | undefined {
  const home = packageOf(registry, file)?.folder ?? "";
  return registry.saved.memo(findLoaders, home).find((each) => {
    if (registry.captures(each, STARTS_RUNNER).length > 0) return !isTestFile(each);
    const patterns = computedImportsOf(registry, each).filter((pattern) => /^[./]/.test(pattern));
    const paths = patterns.map((pattern) =>
      pattern.startsWith("/") ? pattern.slice(1) : pathFrom(each, pattern),
    );
    const listsFiles =
      registry.captures(each, LISTS_FILES).length > 0 ||
      registry.captures(each, LOADS_MANY).some((form) => form.includes("."));
    const isSuite = isTestFile(each);
    return (
      each !== file &&
      (nameMatcher(paths)(file) || (listsFiles && !isSuite && isWithin(folderOf(each), file)))
    );
  });
}

function findLoaders(registry: Registry, home: string): string[] {
  return registry
    .filesMarked("test")
    .filter((file) => isWithin(home, file) && registry.hasMark(file, "script"))
    .filter((file) => registry.captures(file, LOADS_OR_STARTS).length > 0);
}

function filesByImportedStem(registry: Registry): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const file of registry
    .filesMarked("test")
    .filter((each) => registry.hasMark(each, "script")))
    for (const name of new Set(importedNames(registry, file))) append(index, stemOf(name), file);
  return index;
}

function importedNames(registry: Registry, file: string): readonly string[] {
  return registry.hasMark(file, "python")
    ? registry.captures(file, IMPORTED_BY_PYTHON).flatMap((names) => names.match(/\w+/g) ?? [])
    : registry.captures(file, IMPORTED);
}

function stemOf(name: string): string {
  return name.replace(/\.(?:[cm]?[jt]sx?|py)$/, "");
}
