import fs from "node:fs";
import path from "node:path";

/** The path of a program on PATH. A missing one is a failure, since a skip would look like a pass. */
export function program(...names: string[]) {
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  if (!found)
    throw new Error(`${names[0]} is not on PATH. docs/editors.md says how to install it.`);
  return found;
}
