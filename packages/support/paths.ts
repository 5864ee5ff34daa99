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
