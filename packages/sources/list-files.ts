import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { causeOf, codeOf } from "#support/errors";
import { ignoreRules } from "#support/globs";
import { readTextFile } from "#support/text";
import { gitCall } from "./git.js";
import type { Listing } from "./source.js";

const NEVER_LISTED = /(?:^|\/)(?:node_modules|\.git)(?:\/|$)|\.livegate-tmp$/;

const LIST = ["ls-files", "-co", "--exclude-standard", "-z"];

/** A project's files, sorted, without what `.gitignore` names. */
export function listFiles(root: string): Listing {
  const { status, stdout, stderr } = spawnSync(...gitCall(root, ...LIST));
  return completed(root, status === 0 ? fromGit(stdout, stderr) : undefined);
}

/** The same, leaving this thread free while git runs. */
export async function listFilesInBackground(root: string): Promise<Listing> {
  const listing = await promisify(execFile)(...gitCall(root, ...LIST)).then(
    ({ stdout, stderr }) => fromGit(stdout, stderr),
    () => undefined,
  );
  return completed(root, listing);
}

export function isNeverListed(file: string): boolean {
  return NEVER_LISTED.test(file);
}

function completed(root: string, listing = listByWalking(root)): Listing {
  const files = [...new Set(listing.files)].filter((file) => !isNeverListed(file));
  return { ...listing, files: files.sort() };
}

function fromGit(stdout: string, stderr: string): Listing | undefined {
  // Nothing is listed where an outer repository ignores the root itself.
  if (stdout === "") return undefined;
  const unreadable = [
    ...stderr.matchAll(/could not open directory '(.+?)\/?': Permission denied/g),
  ].map(([, file = ""]) => ({ file, reason: "the folder cannot be read (EACCES)" }));
  return {
    files: stdout.split("\0").filter((file) => file !== "" && !file.endsWith("/")),
    unreadable,
  };
}

interface IgnoreFile {
  folder: string;
  rules: ReturnType<typeof ignoreRules>;
}

function listByWalking(root: string): Listing {
  const listing: Listing = { files: [], unreadable: [] };
  const pending: { folder: string; outer: IgnoreFile[] }[] = [{ folder: "", outer: [] }];
  for (const { folder, outer } of pending) {
    let entries: fs.Dirent[];
    let ignoreFiles = outer;
    try {
      entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
      if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) {
        const text = readTextFile(path.join(root, folder, ".gitignore"));
        ignoreFiles = [{ folder, rules: ignoreRules(text) }, ...outer];
      }
    } catch (error) {
      const reason = `the folder cannot be read (${causeOf(error)})`;
      if (codeOf(error) !== "ENOENT")
        listing.unreadable.push({ file: folder.slice(0, -1) || ".", reason });
      continue;
    }
    for (const entry of entries) {
      // A link to a folder is no folder here, so loops are never entered.
      const name = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if (isNeverListed(name) || isIgnored(name, ignoreFiles)) continue;
      if (entry.isDirectory()) pending.push({ folder: name, outer: ignoreFiles });
      else listing.files.push(name);
    }
  }
  return listing;
}

/** The nearest `.gitignore` that speaks of a path decides. */
function isIgnored(name: string, ignoreFiles: readonly IgnoreFile[]): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(name.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
