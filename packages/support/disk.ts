import fs from "node:fs";
import path from "node:path";
import { threadId } from "node:worker_threads";
import { codeOf } from "./errors.js";

/** What an action on the disk gives, or nothing if its file is gone or is not ours to read. */
export function unlessOutOfReach<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR|EACCES|EPERM|ELOOP)$/.test(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** Replaces a file whole or not at all, keeping its owner, its mode and any link that points at it. */
export function writeAtomically(file: string, content: string | Uint8Array): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(file) : file;
  // A rename would replace a read-only file, which a plain write refuses.
  if (existing) fs.accessSync(target, fs.constants.W_OK);
  const name = `.${path.basename(target)}.${process.pid}-${threadId}.livegate-tmp`;
  const temporary = path.join(path.dirname(target), name);
  try {
    fs.writeFileSync(temporary, content, { mode: existing?.mode });
    if (existing) {
      keepOwner(temporary, existing);
      // After the owner, since changing that clears some bits.
      fs.chmodSync(temporary, existing.mode);
    }
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

function keepOwner(file: string, { uid, gid }: fs.Stats): void {
  const now = fs.statSync(file);
  try {
    if (now.uid !== uid || now.gid !== gid) fs.chownSync(file, uid, gid);
  } catch (cause) {
    throw new Error("it belongs to another user or group, and would not stay theirs", { cause });
  }
}

/** A run that was killed while it wrote a file left its temporary copy beside it. */
export function removeLeftovers(file: string, olderThanMs = 0): void {
  const folder = path.dirname(file);
  const prefix = `.${path.basename(file)}.`;
  for (const name of fs.readdirSync(folder)) {
    if (!name.startsWith(prefix) || !/^\d+-\d+\.livegate-tmp$/.test(name.slice(prefix.length)))
      continue;
    const leftover = path.join(folder, name);
    const stats = fs.statSync(leftover, { throwIfNoEntry: false });
    const isInUse = olderThanMs > 0 && stats && Date.now() - stats.mtimeMs <= olderThanMs;
    if (!isInUse) fs.rmSync(leftover, { force: true });
  }
}
