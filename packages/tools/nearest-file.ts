import { fileIn, foldersUpFrom } from "#support/paths";
import type { Repository } from "./repository.js";

/** The nearest file with one of these names, in a folder or above it. */
export function nearestFile(
  repository: Repository,
  folder: string,
  ...names: string[]
): string | undefined {
  return foldersUpFrom(folder)
    .flatMap((each) => names.map((name) => fileIn(each, name)))
    .find((file) => repository.has(file));
}
