import { folderOf, foldersUpFrom } from "#support/paths";
import type { Registry } from "./registry.js";

export function isFolder(registry: Registry, path: string): boolean {
  return registry.saved.memo(allFolders).has(path);
}

/** As a file or as a folder. */
export function isInProject(registry: Registry, path: string | undefined): boolean {
  return path !== undefined && (registry.has(path) || isFolder(registry, path));
}

function allFolders({ files }: Registry): Set<string> {
  return new Set([...new Set(["", ...files.map(folderOf)])].flatMap(foldersUpFrom));
}
