import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { repositoryOf } from "#sources/find-root";
import { gitCall } from "#sources/git";
import { foldersAbove } from "#support/paths";
import { readTextFile } from "#support/text";

/** The folder to copy. Tests reach beyond the root: to a shared `tsconfig`, a sibling's fixtures. */
export function topOf(root: string): string {
  const repository = repositoryOf(root);
  if (repository === root) return root;
  // A repository of dotfiles in the home folder has nothing to do with what it ignores.
  const isIgnored = (): boolean => spawnSync(...gitCall(root, "check-ignore", ".")).status === 0;
  if (repository !== undefined && !isIgnored()) return repository;
  return [root, ...foldersAbove(root)].find(isWorkspace) ?? root;
}

function isWorkspace(folder: string): boolean {
  const manifest = path.join(folder, "package.json");
  return (
    fs.existsSync(path.join(folder, "pnpm-workspace.yaml")) ||
    (fs.existsSync(manifest) && readTextFile(manifest).includes('"workspaces"'))
  );
}
