// A variant is code with its refusal removed, so it runs in a copy that can be thrown away.
import fs from "node:fs";
import path from "node:path";
import { unlessOutOfReach } from "#support/disk";
import { causeOf, InputError } from "#support/errors";
import { escapeRegExp } from "#support/globs";
import type { Inventory } from "./inventory.js";
import type { Item } from "./items.js";

/** By path in the copy. A stamp changes with whatever is done to the entry. */
type Stamps = Map<string, string>;

export class ProjectCopy {
  /** The original of the folder that was copied. */
  readonly top: string;
  readonly #items: ReadonlyMap<string, Item>;
  readonly #topInText: RegExp;
  /** Of the items, as they were copied. */
  readonly #copied: Stamps = new Map();

  constructor(
    { top, items }: Inventory,
    private readonly folder: string,
  ) {
    this.top = top;
    // With a project at `/app`, `postgres://app:pw@host` holds no path.
    const [before, after] = [`(?<=^|[\\s=:;,"']|://)`, `(?=$|[\\s/\\\\:;,"'])`];
    this.#topInText = new RegExp(before + escapeRegExp(top) + after, "g");
    this.#items = new Map(items.map((item) => [this.pathOf(item.path), item]));
  }

  /** Does the copying, once. Until then the copy has only its paths. */
  fill(): void {
    for (const [place, item] of this.#items) if (!this.#copied.has(place)) this.#make(place, item);
  }

  /** The whole path is kept, so that no number of `..` that works in the original leaves the copy. */
  pathOf(original: string): string {
    return path.resolve(path.join(this.folder, original.replace(/^(\w):/, "$1")));
  }

  /** A variable's value or an argument, with its paths into the project leading into the copy. */
  redirect(text: string): string {
    return text.replace(this.#topInText, () => this.pathOf(this.top));
  }

  /**
   * Takes back what an action does to the project's files and adds to its folders, so that one
   * variant's damage decides no later run. What unchanged code left before it stays.
   */
  async undoing<T>(action: () => Promise<T>): Promise<T> {
    const before = this.#scan();
    const result = await action();
    const after = this.#scan();
    for (const place of after.keys()) if (!before.has(place)) remove(place);
    for (const [place, item] of this.#items) {
      const stamp = before.get(place);
      if (stamp === undefined || stamp === after.get(place)) continue;
      if (stamp !== this.#copied.get(place)) continue;
      remove(place);
      this.#make(place, item);
    }
    return result;
  }

  #scan(): Stamps {
    const stamps: Stamps = new Map();
    const folders = [this.folder];
    for (const folder of folders) {
      for (const name of unlessOutOfReach(() => fs.readdirSync(folder)) ?? []) {
        const place = folder + path.sep + name;
        const stamp = stampOf(place);
        stamps.set(place, stamp);
        if (stamp === "folder" && this.#items.get(place)?.kind === "folder") folders.push(place);
      }
    }
    return stamps;
  }

  #make(place: string, item: Item): void {
    try {
      this.#write(place, item);
      this.#copied.set(place, stampOf(place));
    } catch (error) {
      const cause = causeOf(error);
      throw new InputError(`${item.path} could not be copied to the temporary folder (${cause})`);
    }
  }

  #write(place: string, item: Item): void {
    switch (item.kind) {
      case "folder":
        fs.mkdirSync(place, { recursive: true });
        break;
      case "text":
        fs.writeFileSync(place, item.text);
        break;
      case "file":
        unlessOutOfReach(() => {
          fs.copyFileSync(item.from, place, fs.constants.COPYFILE_FICLONE);
          // Build tools compare times to see what is out of date.
          fs.utimesSync(place, item.modified, item.modified);
        });
        break;
      case "link":
        link(item.shared ? item.to : this.pathOf(item.to), place, item.to);
    }
  }
}

/** Windows lets anyone make a junction to a folder, and only some a link to a file. */
function link(target: string, place: string, original: string): void {
  const isFile = process.platform === "win32" && fs.statSync(original).isFile();
  if (isFile) fs.copyFileSync(original, place);
  else fs.symlinkSync(target, place, "junction");
}

function stampOf(place: string): string {
  const stats = unlessOutOfReach(() => fs.lstatSync(place));
  if (!stats) return "";
  return stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

function remove(place: string): void {
  fs.rmSync(place, { recursive: true, force: true });
}
