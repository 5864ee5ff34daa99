// What goes into the copy: all that a relative path or a link reaches, ignored by git or not.
// Only what a tool can put back is shared with the original: installed packages and tagged caches.
import fs from "node:fs";
import path from "node:path";
import type { Registry } from "#model/registry";
import { unlessOutOfReach } from "#support/disk";
import { InputError } from "#support/errors";
import { pathMatcher } from "#support/globs";
import { foldersAbove, projectPath } from "#support/paths";
import { gitFolder } from "./git-folder.js";
import type { Item } from "./items.js";
import { topOf } from "./top.js";

const LIMIT = { gigabytes: 2, files: 200_000 };
/** These mark a cache such as Cargo's `target`, and a Python environment. */
const MADE_BY_A_TOOL = /^(?:CACHEDIR\.TAG|pyvenv\.cfg)$/;
/** In `node_modules`. They are left out, so that what a run compiles lands in the copy. */
const CACHE = /^\..*(?:cache|vite|te?mp)/i;

export interface Inventory {
  top: string;
  /** Each folder comes before what it holds. */
  items: readonly Item[];
}

export function takeInventory({ root, config }: Registry, scratch: string): Inventory {
  const isExcluded = pathMatcher(config.guards.exclude);
  const top = topOf(root);
  const walk = new Walk(top, (place) => {
    const file = config.guards.exclude.length > 0 && projectPath(root, place);
    return place === scratch || (typeof file === "string" && isExcluded(file));
  });
  return { top, items: walk.all() };
}

class Walk {
  readonly #items = new Map<string, Item>();
  readonly #listed = new Set<string>();
  /** The top, and whatever else links lead to. */
  readonly #trees: Set<string>;
  #bytes = 0;

  constructor(
    private readonly top: string,
    private readonly isLeftOut: (place: string) => boolean,
  ) {
    this.#trees = new Set([top]);
  }

  all(): Item[] {
    for (const tree of this.#trees) {
      const above = foldersAbove(tree).reverse();
      // To copy into a shared folder would be to write in the original.
      const isShared = above.some((folder) => this.#items.get(folder)?.kind === "link");
      if (isShared || this.#listed.has(tree) || this.isLeftOut(tree)) continue;
      // Node looks upwards for packages, and for the manifest that says what a `.js` file is.
      for (const folder of above) {
        if (this.#items.has(folder)) continue;
        this.#add({ kind: "folder", path: folder });
        this.#visit(path.join(folder, "node_modules"));
        this.#visit(path.join(folder, "package.json"));
      }
      this.#visit(tree);
    }
    return [...this.#items.values()];
  }

  /** `from` differs from `place` only within a `.git`. */
  #visit(place: string, from = place): void {
    if (this.isLeftOut(place)) return;
    unlessOutOfReach(() => {
      const stats = fs.lstatSync(from);
      const name = path.basename(place);
      if (name === ".git") this.#git(place);
      else if (name === "node_modules" && fs.statSync(from).isDirectory()) this.#packages(place);
      else if (stats.isSymbolicLink()) this.#link(place, from);
      else if (stats.isDirectory()) this.#folder(place, from);
      else if (stats.isFile())
        this.#add({ kind: "file", path: place, from, size: stats.size, modified: stats.mtime });
      // A socket, or the pipe through which a password manager serves `.env`.
      else this.#add({ kind: "link", path: place, to: from, shared: true });
    });
  }

  #folder(place: string, from: string): void {
    if (this.#listed.has(place)) return;
    this.#listed.add(place);
    const names = fs.readdirSync(from);
    if (place !== this.top && names.some((name) => MADE_BY_A_TOOL.test(name))) {
      this.#add({ kind: "link", path: place, to: from, shared: true });
      return;
    }
    this.#add({ kind: "folder", path: place });
    for (const name of names) this.#visit(path.join(place, name), path.join(from, name));
  }

  /** A link for each package and not one for all, since a workspace's must lead into the copy. */
  #packages(folder: string): void {
    this.#add({ kind: "folder", path: folder });
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const place = path.join(folder, entry.name);
      if (CACHE.test(entry.name)) continue;
      if (!entry.isDirectory()) this.#visit(place);
      else if (/^(?:@|\.bin$)/.test(entry.name)) this.#packages(place);
      else this.#add({ kind: "link", path: place, to: place, shared: true });
    }
  }

  #link(place: string, from: string): void {
    const real = unlessOutOfReach(() => fs.realpathSync.native(from));
    const to = real ?? path.resolve(path.dirname(from), fs.readlinkSync(from));
    const shared = real !== undefined && this.#canBeShared(real);
    this.#add({ kind: "link", path: place, to, shared });
    if (real !== undefined && !shared) this.#trees.add(real);
  }

  #canBeShared(real: string): boolean {
    if (path.relative(this.top, real).split(path.sep).includes("node_modules")) return true;
    if (projectPath(this.top, real) !== undefined) return false;
    const stats = fs.statSync(real);
    return !(stats.isFile() || stats.isDirectory()) || !isWritable(real);
  }

  #git(place: string): void {
    const { copied, items } = gitFolder(place);
    for (const item of items) this.#add(item);
    for (const from of copied) this.#visit(path.join(place, path.basename(from)), from);
  }

  #add(item: Item): void {
    if (this.#items.has(item.path)) return;
    this.#items.set(item.path, item);
    if (item.kind === "file") this.#bytes += item.size;
    if (this.#bytes > LIMIT.gigabytes * 2 ** 30) {
      this.#refuse(`${LIMIT.gigabytes} GB`, (each) => (each.kind === "file" ? each.size : 0));
    }
    if (this.#items.size > LIMIT.files) this.#refuse(`${LIMIT.files} files`, () => 1);
  }

  #refuse(limit: string, weigh: (item: Item) => number): never {
    const weights = new Map<string, number>();
    let total = 0;
    for (const item of this.#items.values()) {
      total += weigh(item);
      for (const place of [item.path, ...foldersAbove(item.path)])
        weights.set(place, (weights.get(place) ?? 0) + weigh(item));
    }
    const [heaviest = this.top] = [...weights]
      .flatMap(([place, weight]) => (weight > total / 2 ? place : []))
      .sort((a, b) => b.length - a.length);
    throw new InputError(
      `Guards run in a copy of the project, which would be over ${limit}, most of it in ${heaviest}. List what the tests do not need under guards.exclude in livegate.config.jsonc.`,
    );
  }
}

function isWritable(place: string): boolean {
  try {
    fs.accessSync(place, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
