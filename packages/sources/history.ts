// What git holds: the files of a commit and of the index, by their ids.
import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { createHash } from "node:crypto";
import path from "node:path";
import { InputError } from "#support/errors";
import { projectPath } from "#support/paths";
import { realPath } from "./find-root.js";
import { gitCall } from "./git.js";

export interface Blob {
  id: string;
  isLink: boolean;
}

/** By their paths from the root. */
export type Blobs = ReadonlyMap<string, Blob>;

const [LINK, SUBMODULE] = ["120000", "160000"];

/** The id that git gives this content, in a repository that uses SHA-1. */
export function blobIdOf(content: string | Buffer): string {
  const header = `blob ${Buffer.byteLength(content)}\0`;
  return createHash("sha1").update(header).update(content).digest("hex");
}

/** `HEAD` and, while a merge is under way, what is merged. None before the first commit. */
export function parentsOfNextCommit(root: string): string[] {
  return ["HEAD", "MERGE_HEAD"].flatMap(
    (name) => git(root, ["rev-parse", "--quiet", "--verify", `${name}^{commit}`]).trim() || [],
  );
}

/** The commit at which this branch left `ref`. */
export function mergeBaseWith(root: string, ref: string): string {
  const commit = git(root, [
    "rev-parse",
    "--quiet",
    "--verify",
    "--end-of-options",
    `${ref}^{commit}`,
  ]).trim();
  const parents = commit === "" ? [] : parentsOfNextCommit(root);
  const base = parents.length > 0 ? git(root, ["merge-base", commit, ...parents]).trim() : "";
  if (base !== "") return base;
  const isShallow = git(root, ["rev-parse", "--is-shallow-repository"]).trim() === "true";
  const cause =
    commit === "" ? `git does not know ${ref}` : `${ref} and HEAD have no commit in common`;
  const cure = isShallow
    ? "This clone is shallow: run git fetch --unshallow, or give actions/checkout fetch-depth: 0."
    : "Check the name, and get that branch with git fetch.";
  throw new InputError(`${cause}, so there is nothing to compare with. ${cure}`);
}

/** The files that differ from a commit, staged or not, and new ones. */
export function changedSince(root: string, commit: string): Set<string> {
  const edited = git(root, [
    "diff",
    "--name-only",
    "--no-renames",
    "--relative",
    "-z",
    commit,
    "--",
  ]);
  const added = git(root, ["ls-files", "--others", "--exclude-standard", "-z"]);
  return new Set((edited + added).split("\0").filter((file) => file !== ""));
}

export function blobsOfCommit(root: string, commit: string): Blobs {
  const rows = git(root, ["ls-tree", "-r", "-z", commit]).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g);
  return blobsIn(rows);
}

/** What the next commit would hold. */
export function stagedBlobs(root: string): Blobs {
  const listing = git(root, ["ls-files", "--stage", "-z"], { GIT_INDEX_FILE: indexOfHook(root) });
  const [, conflict] = /(?:^|\0)\d+ \w+ [123]\t([^\0]+)/.exec(listing) ?? [];
  if (conflict !== undefined)
    throw new InputError(`${conflict}: it has a merge conflict. Resolve that and stage the file.`);
  return blobsIn(listing.matchAll(/(\d+) (\w+) 0\t([^\0]+)/g));
}

/** The content of each blob, or only its size if that is past `limit`. */
export function readBlobs(
  root: string,
  ids: readonly string[],
  limit: number,
): Map<string, Buffer | number> {
  const ask = (option: string, wanted: readonly string[]): Buffer => {
    const [program, args, options] = gitCall(root, "cat-file", option);
    const input = wanted.map((id) => `${id}\n`).join("");
    return succeeded(
      spawnSync(program, args, { ...options, input: Buffer.from(input), encoding: "buffer" }),
    );
  };
  const contents = new Map<string, Buffer | number>();
  for (const row of ask("--batch-check", ids).toString().split("\n").filter(Boolean)) {
    const [id = "", , size] = row.split(" ");
    if (size === undefined)
      throw new InputError(`This clone lacks git's object ${id}. Fetch the history in full.`);
    contents.set(id, Number(size));
  }
  const wanted = [...contents].filter(([, size]) => Number(size) <= limit);
  const output = ask(
    "--batch",
    wanted.map(([id]) => id),
  );
  let offset = 0;
  for (const [id, size] of wanted) {
    const start = output.indexOf("\n", offset) + 1;
    contents.set(id, output.subarray(start, start + Number(size)));
    offset = start + Number(size) + 1;
  }
  return contents;
}

function blobsIn(rows: Iterable<RegExpMatchArray>): Blobs {
  const blobs = new Map<string, Blob>();
  for (const [, mode, id = "", file = ""] of rows)
    if (mode !== SUBMODULE) blobs.set(file, { id, isLink: mode === LINK });
  return blobs;
}

/** `git commit -a` and `git commit FILE` give their hooks an index of their own. */
function indexOfHook(root: string): string | undefined {
  const given = process.env.GIT_INDEX_FILE;
  if (!given || !path.isAbsolute(given)) return undefined;
  const own = git(root, ["rev-parse", "--absolute-git-dir"]).trim();
  return projectPath(realPath(own), realPath(given)) === undefined ? undefined : given;
}

function git(root: string, args: readonly string[], env: NodeJS.ProcessEnv = {}): string {
  const [program, all, options] = gitCall(root, ...args);
  return succeeded(spawnSync(program, all, { ...options, env: { ...options.env, ...env } }));
}

/** Status 1 is git's way to say that it found nothing. */
function succeeded<Output extends string | Buffer>(run: SpawnSyncReturns<Output>): Output {
  if (run.status === 0 || run.status === 1) return run.stdout;
  const cause = run.error?.message ?? run.stderr.toString().replace(/^fatal: |\n[^]*/g, "");
  throw new InputError(`git cannot give the project's history: ${cause}.`);
}
