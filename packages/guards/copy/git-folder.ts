// A repository of the copy's own, so that `git clean` or `git reset` in a variant ends there.
import fs from "node:fs";
import path from "node:path";
import { readTextFile } from "#support/text";
import type { Item } from "./items.js";

const OF_THE_CHECKOUT = /^(?:HEAD|index|sharedindex\..*)$/;
const OF_THE_REPOSITORY = /^(?:refs|packed-refs|reftable|shallow|info)$/;
/** These would lead git back to the user's files. */
const LAYOUT_SETTING = /^[ \t]*(?:worktree|bare)[ \t]*=.*/gim;

/**
 * What stands for a `.git`, be it a folder or the file of a worktree or submodule: the entries to
 * copy into it, and the rest. Objects are borrowed as `git clone --shared` does, which only reads.
 */
export function gitFolder(dotGit: string): { copied: string[]; items: Item[] } {
  const own = pointedTo(dotGit, "gitdir:") ?? dotGit;
  const common = pointedTo(path.join(own, "commondir"), "") ?? own;
  const entries = (folder: string, names: RegExp): string[] =>
    fs.readdirSync(folder).flatMap((name) => (names.test(name) ? path.join(folder, name) : []));
  const at = (name: string): string => path.join(dotGit, name);
  const config = textOf(path.join(common, "config"))?.replace(LAYOUT_SETTING, "") ?? "";
  return {
    copied: [...entries(own, OF_THE_CHECKOUT), ...entries(common, OF_THE_REPOSITORY)],
    items: [
      ...["", "objects", "objects/info"].map((name): Item => ({ kind: "folder", path: at(name) })),
      { kind: "text", path: at("objects/info/alternates"), text: path.join(common, "objects") },
      { kind: "text", path: at("config"), text: config },
    ],
  };
}

function pointedTo(file: string, label: string): string | undefined {
  const text = textOf(file);
  return text && path.resolve(path.dirname(file), text.slice(label.length).trim());
}

function textOf(file: string): string | undefined {
  const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  return isFile ? readTextFile(file) : undefined;
}
