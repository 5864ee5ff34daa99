import type { ExecFileOptions } from "node:child_process";

/** The arguments of `spawnSync` or `execFile` that run git in a project. */
export function gitCall(
  root: string,
  ...args: string[]
): [string, string[], ExecFileOptions & { encoding: "utf8" }] {
  const env = {
    ...process.env,
    // In a hook these are relative to the repository's top, which need not be our root.
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    LC_ALL: "C",
  };
  return [
    "git",
    // A repository's own settings can name a program as its monitor, and we run none of its code.
    ["-c", "core.fsmonitor=", ...args],
    { cwd: root, encoding: "utf8", maxBuffer: Infinity, windowsHide: true, env },
  ];
}
