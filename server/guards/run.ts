import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { GuardResult } from "#guards/types";
import type { Unchecked } from "#sources/facts";
import { codeOf } from "#support/errors";
import { packageFile } from "#support/product";

interface Report {
  guards?: GuardResult[];
  unchecked: Unchecked[];
}

interface GuardToRun {
  root: string;
  file: string;
  line: number;
  name: string;
}

/** Checks one guard as `livegate guards` does, in a process of its own. One result for each row of a table test. */
export async function runGuard(guard: GuardToRun, signal: AbortSignal): Promise<GuardResult[]> {
  const { root, file, line, name } = guard;
  const bin = fileURLToPath(packageFile("dist/bundle/bin.js"));
  const args = [bin, "guards", `./${file}`, `--test=${name}`, `--root=${root}`, "--format=json"];
  const run = async (node: string): Promise<[string, string, unknown]> => {
    const child = spawn(node, args, { cwd: root, signal, windowsHide: true });
    child.stdin.end();
    return Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  };
  // The project's native modules are built for Node, not for an editor's Electron.
  const preferred = process.versions.electron ? "node" : process.execPath;
  const [stdout, stderr] = await run(preferred).catch((error: unknown) => {
    if (codeOf(error) !== "ENOENT") throw error;
    return run(process.execPath);
  });
  if (stdout === "") throw new Error(stderr.trim().split("\n").at(-1) ?? "");
  const { guards = [], unchecked } = JSON.parse(stdout) as Report;
  const own = guards.filter((result) => result.file === file && result.line === line);
  if (own.length === 0) throw new Error(unchecked[0]?.reason ?? "the guard was not found on disk");
  return own;
}
