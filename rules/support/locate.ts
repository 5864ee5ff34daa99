// Which project a linted file belongs to.
import fs from "node:fs";
import path from "node:path";
import { findRoot, realPath } from "#registry/find-root";
import { remember } from "#support/collections";
import { projectPath } from "#support/paths";

const KEPT_MS = 1000;

interface Folder {
  real: string;
  root: string;
  hasRoot: boolean;
}

let kept = { since: 0, folders: new Map<string, Folder>() };

/** With no `file`, it is in no project, or `problem` says what is wrong. */
export function locate(
  absolute: string,
  cwd: string,
  givenRoot: string | undefined,
): { root: string; file?: string; problem?: string } {
  const { real, root, hasRoot } = folderAt(path.dirname(absolute), cwd, givenRoot);
  if (!hasRoot)
    return { root, problem: `settings.livegate.root names ${root}, which does not exist` };
  return { root, file: projectPath(root, path.join(real, path.basename(absolute))) };
}

/** This takes dozens of system calls, and ESLint goes through a folder's files in a row. */
function folderAt(folder: string, cwd: string, givenRoot: string | undefined): Folder {
  if (Date.now() - kept.since >= KEPT_MS) kept = { since: Date.now(), folders: new Map() };
  return remember(kept.folders, JSON.stringify([folder, cwd, givenRoot]), () => {
    const real = realPath(folder);
    const root = realPath(
      givenRoot === undefined ? (findRoot(real) ?? cwd) : path.resolve(cwd, givenRoot),
    );
    return { real, root, hasRoot: fs.existsSync(root) };
  });
}
