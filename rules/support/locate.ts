// Which project a linted file belongs to.
import fs from "node:fs";
import path from "node:path";
import { findRoot, realPath } from "#sources/find-root";
import { remember } from "#support/collections";
import { fileIn, projectPath } from "#support/paths";

/** For this long, what was seen on disk is taken to be still so. */
export const FRESH_MS = 1000;

// Placing a folder takes dozens of system calls, most of them the same as for its parent.
const roots = new Map<string, string | undefined>();
const placed = new Map<string, { root: string; hasRoot: boolean; within?: string }>();
let placedSince = 0;

/** Unless they are still fresh. */
export function forgetPlaces(): void {
  if (Date.now() - placedSince < FRESH_MS) return;
  roots.clear();
  placed.clear();
  placedSince = Date.now();
}

/** With no `file`, it is in no project, or `problem` says what is wrong. */
export function locate(
  absolute: string,
  cwd: string,
  givenRoot: string | undefined,
): { root: string; file?: string; problem?: string } {
  const folder = path.dirname(absolute);
  const { root, hasRoot, within } = remember(
    placed,
    JSON.stringify([folder, cwd, givenRoot]),
    () => {
      const real = realPath(folder);
      const found = givenRoot === undefined ? findRoot(real, roots) : undefined;
      const root = found ?? realPath(path.resolve(cwd, givenRoot ?? ""));
      const hasRoot = found !== undefined || fs.existsSync(root);
      return { root, hasRoot, within: projectPath(root, real) };
    },
  );
  if (!hasRoot)
    return { root, problem: `settings.livegate.root names ${root}, which does not exist` };
  return { root, file: within === undefined ? undefined : fileIn(within, path.basename(absolute)) };
}
