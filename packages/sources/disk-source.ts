import fs from "node:fs";
import path from "node:path";
import { codeOf } from "#support/errors";
import { projectPath } from "#support/paths";
import { listFiles, listFilesInBackground } from "./list-files.js";
import type { Listing, Source, Stamp } from "./source.js";

/** A file this young can change again without its times showing it. */
const SETTLING_MS = 2000;

/** The files in a folder, without what git ignores. */
export class DiskSource implements Source {
  /** `root` is absolute, with links resolved. */
  constructor(readonly root: string) {}

  list(): Listing {
    return listFiles(this.root);
  }

  listInBackground(): Promise<Listing> {
    return listFilesInBackground(this.root);
  }

  stamp(file: string): Stamp | undefined {
    const absolute = this.root + path.sep + file;
    try {
      const own = fs.lstatSync(absolute, { throwIfNoEntry: false });
      const isLink = own?.isSymbolicLink() ?? false;
      if (isLink && projectPath(this.root, fs.realpathSync(absolute)) === undefined)
        return undefined;
      const stats = isLink ? fs.statSync(absolute) : own;
      return stats?.isFile() ? { version: versionOf(stats), isLink } : undefined;
    } catch (error) {
      // Reading it will name the cause.
      return isGone(error) ? undefined : { version: "", isLink: false };
    }
  }

  read(file: string, limit = Infinity): Buffer | undefined {
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(this.root + path.sep + file, "r");
      if (fs.fstatSync(descriptor).size <= limit) return fs.readFileSync(descriptor);
      const head = Buffer.allocUnsafe(limit);
      return head.subarray(0, fs.readSync(descriptor, head));
    } catch (error) {
      if (isGone(error)) return undefined;
      throw error;
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }
}

function versionOf({ size, mtimeMs, ctimeMs }: fs.Stats): string {
  if (Date.now() - ctimeMs < SETTLING_MS) return "";
  return `${size} ${Math.trunc(mtimeMs)} ${Math.trunc(ctimeMs)}`;
}

function isGone(error: unknown): boolean {
  return /^(?:ENOENT|ENOTDIR|ELOOP)$/.test(codeOf(error) ?? "");
}
