import path from "node:path";

/** The name by which a project knows a file: relative to its root, with `/`. */
export function projectPath(root: string, absolute: string): string | undefined {
  const relative = path.relative(root, absolute);
  const outside = relative === ".." || relative.startsWith(`..${path.sep}`);
  return outside || path.isAbsolute(relative) ? undefined : relative.split(path.sep).join("/");
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

/** The folder of a project path; the root is `""`. */
export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf("/")));
}

export function fileIn(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** The project path that `file` means by a relative one. */
export function pathFrom(file: string, relative: string): string {
  return path.posix.join(folderOf(file), relative.replaceAll("\\", "/")).replace(/\/$/, "");
}

export function isWithin(folder: string, file: string): boolean {
  if (folder === "") return true;
  return (file.length === folder.length || file[folder.length] === "/") && file.startsWith(folder);
}

/** A folder and those above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const folders: string[] = [];
  for (let each = folder; each !== ""; each = folderOf(each)) folders.push(each);
  folders.push("");
  return folders;
}

/** How many folders, from the root down, two paths have in common. */
export function sharedFolders(a: string, b: string): number {
  let count = 0;
  for (let at = 0; at < a.length && a[at] === b[at]; at++) if (a[at] === "/") count++;
  return count;
}

/** How many last parts two paths have in common. */
export function sharedEnding(a: string, b: string): number {
  const [left, right] = [a.split("/"), b.split("/")];
  const shorter = Math.min(left.length, right.length);
  let count = 0;
  while (count < shorter && left.at(-1 - count) === right.at(-1 - count)) count++;
  return count;
}

/** The folders above an absolute path, nearest first. */
export function foldersAbove(place: string): string[] {
  const parent = path.dirname(place);
  return parent === place ? [] : [parent, ...foldersAbove(parent)];
}
