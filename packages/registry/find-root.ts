import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES } from "#config/defaults";

/** The nearest folder with a configuration, else the git root. The search ends at the git root. */
export function findRoot(start: string): string | undefined {
  for (let folder = path.resolve(start); ; folder = path.dirname(folder)) {
    if ([...CONFIG_FILES, ".git"].some((name) => fs.existsSync(path.join(folder, name))))
      return folder;
    if (folder === path.dirname(folder)) return undefined;
  }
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
