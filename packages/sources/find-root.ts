import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES } from "#config/defaults";
import { remember } from "#support/collections";
import { foldersAbove } from "#support/paths";

/**
 * The nearest folder with a configuration, else the git root. The search ends at the git root.
 * `known` keeps the answers for the folders on the way.
 */
export function findRoot(
  start: string,
  known = new Map<string, string | undefined>(),
): string | undefined {
  const folder = path.resolve(start);
  return remember(known, folder, () => {
    if ([...CONFIG_FILES, ".git"].some((name) => fs.existsSync(path.join(folder, name))))
      return folder;
    return folder === path.dirname(folder) ? undefined : findRoot(path.dirname(folder), known);
  });
}

/** The top of the git repository that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  return [folder, ...foldersAbove(folder)].find((each) => fs.existsSync(path.join(each, ".git")));
}

/** A path with its links resolved as far as it exists: an unsaved file has no real path yet. */
export function realPath(given: string): string {
  const absolute = path.resolve(given);
  try {
    return fs.realpathSync.native(absolute);
  } catch {
    const parent = path.dirname(absolute);
    return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
  }
}
