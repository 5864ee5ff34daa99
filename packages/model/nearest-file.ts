import { fileIn, folderOf, foldersUpFrom } from "#support/paths";
import type { Registry } from "./registry.js";

/** The nearest file with one of these names, in a file's folder or above it. */
export function nearestFile(
  registry: Registry,
  file: string,
  ...names: string[]
): string | undefined {
  return foldersUpFrom(folderOf(file))
    .flatMap((folder) => names.map((name) => fileIn(folder, name)))
    .find((candidate) => registry.has(candidate));
}
