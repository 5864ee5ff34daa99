// Editors watch files unevenly: some not at all, some only their own writes, none above the
// folder that is open. So the server watches for itself.
import fs from "node:fs";
import path from "node:path";
import { isNeverListed } from "#sources/list-files";
import { codeOf } from "#support/errors";
import { folderOf, isWithin } from "#support/paths";

const POLL_MS = 5000;
/** Enough for the folders that a person makes before there is a file in them. */
const MAX_NEW_FOLDERS = 200;
/** Elsewhere Node imitates a recursive watch by walking everything, `node_modules` included. */
const WATCHES_TREES = process.platform === "darwin" || process.platform === "win32";

/** With no file, anything may have changed. `isWrite` is false if a file came or went. */
type Listener = (file: string | undefined, isWrite: boolean) => void;

export class Watcher {
  readonly #root: string;
  readonly #listener: Listener;
  readonly #watchers = new Map<string, fs.FSWatcher>();
  readonly #newFolders = new Set<string>();
  #poll: NodeJS.Timeout | undefined;

  constructor(root: string, listener: Listener) {
    this.#root = root;
    this.#listener = listener;
    this.#watch("");
  }

  /** Watches the folders of these files. True if one is new: a change there may have been missed. */
  follow(files: readonly string[]): boolean {
    if (WATCHES_TREES || this.#poll) return false;
    const wanted = new Set([""]);
    for (const file of files) {
      for (let folder = folderOf(file); !wanted.has(folder); folder = folderOf(folder)) {
        wanted.add(folder);
      }
    }
    for (const folder of this.#watchers.keys()) {
      if (wanted.has(folder)) this.#newFolders.delete(folder);
      else if (!this.#newFolders.has(folder)) this.#forget(folder);
    }
    return [...wanted].filter((folder) => this.#watch(folder)).length > 0;
  }

  close(): void {
    clearInterval(this.#poll);
    for (const folder of this.#watchers.keys()) this.#forget(folder);
  }

  #watch(folder: string): boolean {
    if (this.#poll !== undefined || this.#watchers.has(folder)) return false;
    try {
      const options = { recursive: WATCHES_TREES, persistent: false };
      const watcher = fs.watch(path.join(this.#root, folder), options, (event, name) => {
        this.#notice(name ? path.posix.join(folder, ...name.split(path.sep)) : undefined, event);
      });
      this.#watchers.set(folder, watcher.on("error", this.#startPolling));
      return true;
    } catch (error) {
      if (!/^(?:ENOENT|ENOTDIR|EACCES)$/.test(codeOf(error) ?? "")) this.#startPolling();
      return false;
    }
  }

  #notice(file: string | undefined, event: fs.WatchEventType): void {
    if (file !== undefined && isNeverListed(file)) return;
    if (file !== undefined && event === "rename" && !WATCHES_TREES) {
      // A folder that is made again, as by a branch switch, is another folder to the system.
      if (this.#watchers.has(file)) {
        for (const folder of this.#watchers.keys()) {
          if (isWithin(file, folder)) this.#forget(folder);
        }
      }
      this.#adopt(file);
    }
    this.#listener(file, event === "change");
  }

  #adopt(folder: string): void {
    if (this.#newFolders.size >= MAX_NEW_FOLDERS || isNeverListed(folder)) return;
    try {
      const absolute = path.join(this.#root, folder);
      if (!fs.lstatSync(absolute).isDirectory() || !this.#watch(folder)) return;
      this.#newFolders.add(folder);
      for (const entry of fs.readdirSync(absolute, { withFileTypes: true })) {
        if (entry.isDirectory()) this.#adopt(`${folder}/${entry.name}`);
      }
    } catch {
      // It is gone again.
    }
  }

  #forget(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
    this.#newFolders.delete(folder);
  }

  /** For when the system has no watches left. */
  readonly #startPolling = (): void => {
    this.close();
    this.#poll = setInterval(() => {
      this.#listener(undefined, false);
    }, POLL_MS).unref();
  };
}
