// Which project a linted file belongs to.
import fs from "node:fs";
import path from "node:path";
import { findRoot, realPath } from "#sources/find-root";
import { remember } from "#support/collections";
import { projectPath } from "#support/paths";
import { Age } from "./age.js";

interface Folder {
  real: string;
  root: string;
  hasRoot: boolean;
}

/** Placing a folder takes dozens of system calls, most of them the same as for its parent. */
class Folders {
  readonly age = new Age();
  readonly #roots = new Map<string, string | undefined>();
  readonly #placed = new Map<string, Folder>();

  at(folder: string, cwd: string, givenRoot: string | undefined): Folder {
    return remember(this.#placed, JSON.stringify([folder, cwd, givenRoot]), () => {
      const real = realPath(folder);
      const found = givenRoot === undefined ? findRoot(real, this.#roots) : undefined;
      if (found !== undefined) return { real, root: found, hasRoot: true };
      const root = realPath(path.resolve(cwd, givenRoot ?? ""));
      return { real, root, hasRoot: fs.existsSync(root) };
    });
  }
}

let folders = new Folders();

export function forgetStaleFolders(isRepeat: boolean): void {
  if (folders.age.isStale(isRepeat)) folders = new Folders();
}

/** With no `file`, it is in no project, or `problem` says what is wrong. */
export function locate(
  absolute: string,
  cwd: string,
  givenRoot: string | undefined,
): { root: string; file?: string; problem?: string } {
  const { real, root, hasRoot } = folders.at(path.dirname(absolute), cwd, givenRoot);
  if (!hasRoot)
    return { root, problem: `settings.livegate.root names ${root}, which does not exist` };
  return { root, file: projectPath(root, path.join(real, path.basename(absolute))) };
}
