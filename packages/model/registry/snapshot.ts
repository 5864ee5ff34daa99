import type { Config } from "#config/types";
import type { AnyParsed } from "#languages/all";
import type { ScriptTree } from "#languages/javascript/tree";
import type { PythonTree } from "#languages/python/tree";
import type { Unchecked } from "#sources/facts";
import { digestOf } from "#sources/key-names";
import { append, remember } from "#support/collections";
import { Memos } from "#support/memos";
import type { FileFacts } from "#tools/repository";
import { resolverOf } from "../modules/resolver.js";
import type { Mark, Registry } from "../registry.js";
import { capturesOf } from "./captures.js";
import { type Entry, factsToKeep, hashOf } from "./entry.js";
import { NO_FACTS } from "./read-facts.js";
import { ReadLog, type Reads } from "./reads.js";
import { shapeOf } from "./shape.js";

/** The hash of a file that changed after it was scanned. */
export const CHANGED = "changed";

/** What a snapshot needs from the outside. */
export interface Reader {
  root: string;
  readText(file: string, entry: Entry): string | undefined;
  parse(file: string, text: string): AnyParsed;
  /** Told when an entry gains its facts or a hash, which are then worth caching. */
  onLearnt(): void;
}

export interface Unsaved {
  text: string;
  entry: Entry;
}

interface Layers {
  config: Config;
  entries: ReadonlyMap<string, Entry>;
  unreadable: readonly Unchecked[];
  unsaved?: ReadonlyMap<string, Unsaved>;
  saved?: Snapshot;
  /** Asking for a registry scans its files. */
  bases: readonly { registry: Registry }[];
}

type Listed = "marks" | "words" | "digests" | "holders";

export class Snapshot implements Registry {
  readonly root: string;
  readonly config: Config;
  readonly files: readonly string[];
  readonly saved: Snapshot;
  /** Shared with the snapshots that are made from this one. */
  readonly reads: ReadLog;
  readonly #reader: Reader;
  readonly #layers: Layers;
  readonly #memos = new Memos<Registry>(this);
  readonly #naming = new Map<string, string[]>();
  readonly #indexes = new Map<Listed, Map<string, string[]>>();

  constructor(reader: Reader, layers: Layers, reads = new ReadLog()) {
    this.reads = reads;
    this.#reader = reader;
    this.#layers = layers;
    this.root = reader.root;
    this.config = layers.config;
    this.saved = layers.saved ?? this;
    const onDisk = layers.saved?.files ?? [...layers.entries.keys()];
    const added = [...(layers.unsaved?.keys() ?? [])].filter((file) => !layers.entries.has(file));
    this.files = added.length > 0 ? [...onDisk, ...added].sort() : onDisk;
  }

  withUnsaved(unsaved: ReadonlyMap<string, Unsaved>, config: Config): Snapshot {
    return new Snapshot(
      this.#reader,
      { ...this.#layers, config, unsaved, saved: this.saved },
      this.reads,
    );
  }

  withBases(bases: Layers["bases"]): Snapshot {
    return new Snapshot(this.#reader, { ...this.#layers, bases }, this.reads);
  }

  get bases(): readonly Registry[] {
    return this.#layers.bases.map(({ registry }) => registry);
  }

  get unreadable(): readonly Unchecked[] {
    const failures = this.files.flatMap((file) => {
      const reason = this.#entry(file)?.failure;
      return reason === undefined ? [] : [{ file, reason }];
    });
    return [...this.#layers.unreadable, ...failures];
  }

  get unsavedFiles(): readonly string[] {
    return [...(this.#layers.unsaved?.keys() ?? [])];
  }

  has(file: string): boolean {
    return this.#entry(file) !== undefined;
  }

  isUnsaved(file: string): boolean {
    return this.#layers.unsaved?.has(file) ?? false;
  }

  /** Equal for registries that would answer these reads alike. With none given, any read. */
  digestOf(reads?: Reads): string {
    const entries = this.files.map((file) => this.#entry(file));
    if (!reads) return hashOf(JSON.stringify([this.files, entries.map((entry) => entry?.hash)]));
    const outline = (entry: Entry | undefined): unknown => [
      [entry?.marks, entry?.hash === "", entry?.failure],
      reads.words && [entry?.words, entry?.digests],
      reads.names && [entry?.names, entry?.holders],
    ];
    const texts = [this.config.file ?? "", ...reads.texts].map((file) => this.#entry(file)?.hash);
    const facts = reads.facts.map((file) => {
      const entry = this.#entry(file);
      if (!entry?.marks.includes("script")) return entry?.hash;
      return (entry.shapeHash ??= this.#learntHash(shapeOf(this.#factsOf(file))));
    });
    const captures = Object.entries(reads.captures).map(([pattern, files]) => {
      const id = hashOf(pattern).slice(0, 8);
      return files.map((file) => {
        const entry = this.#entry(file);
        const hash = (): string =>
          this.#learntHash(JSON.stringify(this.#capturesOf(file, pattern)));
        return entry && ((entry.captureHashes ??= {})[id] ??= hash());
      });
    });
    return hashOf(JSON.stringify([this.files, entries.map(outline), texts, facts, captures]));
  }

  #learntHash(text: string): string {
    this.#reader.onLearnt();
    return hashOf(text);
  }

  /** Whether a file's text was found to differ from what was scanned. */
  get isTorn(): boolean {
    return this.files.some((file) => this.#entry(file)?.hash === CHANGED);
  }

  hashOf(file: string): string | undefined {
    this.reads.texts.add(file);
    return this.#entry(file)?.hash;
  }

  hasMark(file: string, mark: Mark): boolean {
    return this.#entry(file)?.marks.includes(mark) ?? false;
  }

  words(file: string): readonly string[] {
    this.reads.words = true;
    return this.#entry(file)?.words ?? [];
  }

  filesMarked(mark: Mark): readonly string[] {
    return this.#filesListing("marks", mark);
  }

  filesWithWord(word: string): readonly string[] {
    this.reads.words = true;
    const named = this.#filesListing("words", word);
    const others = this.#filesListing("digests", digestOf(word));
    return others.length === 0 ? named : [...new Set([...named, ...others])].sort();
  }

  mentions(file: string, word: string): boolean {
    return this.facts(file).mentions.includes(digestOf(word));
  }

  filesNaming(name: string): readonly string[] {
    this.reads.names = true;
    const onDisk = remember(this.saved.#naming, name, () => this.saved.#findNaming(name));
    return this.#withUnsaved(onDisk, (file) => this.hasName(file, name));
  }

  hasName(file: string, name: string): boolean {
    this.reads.names = true;
    return this.#entry(file)?.names.includes(` ${name} `) ?? false;
  }

  filesHolding(matches: (name: string) => boolean): readonly string[] {
    this.reads.names = true;
    const unsaved = [...(this.#layers.unsaved?.values() ?? [])].flatMap(
      ({ entry }) => entry.holders,
    );
    const names = [...this.saved.#index("holders").keys(), ...unsaved].filter(matches);
    return [...new Set(names.flatMap((name) => this.#filesListing("holders", name)))];
  }

  facts(file: string): FileFacts {
    this.reads.facts.add(file);
    return this.#factsOf(file);
  }

  text(file: string): string | undefined {
    this.reads.texts.add(file);
    return this.#textOf(file);
  }

  captures(file: string, pattern: RegExp): readonly string[] {
    this.reads.searched(String(pattern), file);
    return this.#capturesOf(file, String(pattern));
  }

  #capturesOf(file: string, pattern: string): string[] {
    const entry = this.#entry(file);
    return entry ? capturesOf(entry, pattern, () => this.#textOf(file)) : [];
  }

  #factsOf(file: string): FileFacts {
    const entry = this.#entry(file);
    if (typeof entry?.facts === "string") entry.facts = JSON.parse(entry.facts) as FileFacts;
    if (entry?.facts) return entry.facts;
    const text = entry?.marks.includes("script") ? this.#textOf(file) : undefined;
    if (!entry || text === undefined) return NO_FACTS;
    entry.facts = factsToKeep(file, text, () => this.#reader.parse(file, text));
    this.#reader.onLearnt();
    return entry.facts;
  }

  #textOf(file: string): string | undefined {
    const unsaved = this.#layers.unsaved?.get(file);
    if (unsaved) return unsaved.text;
    const entry = this.#entry(file);
    return entry?.hash ? this.#reader.readText(file, entry) : undefined;
  }

  tree(file: string): ScriptTree | undefined {
    return this.hasMark(file, "python")
      ? undefined
      : (this.#treeOf(file) as ScriptTree | undefined);
  }

  pythonTree(file: string): PythonTree | undefined {
    return this.hasMark(file, "python")
      ? (this.#treeOf(file) as PythonTree | undefined)
      : undefined;
  }

  #treeOf(file: string): AnyParsed["tree"] {
    const text = this.hasMark(file, "script") ? this.text(file) : undefined;
    return text === undefined ? undefined : this.#reader.parse(file, text).tree;
  }

  resolve(from: string, specifier: string): string | undefined {
    const hasNewFiles = this.files !== this.saved.files;
    return (hasNewFiles ? this : this.saved).memo(resolverOf)(from, specifier);
  }

  memo<T, Key>(compute: (registry: Registry, key: Key) => T, key?: Key): T {
    return this.#memos.get(compute, key as Key);
  }

  #findNaming(name: string): string[] {
    const spaced = ` ${name} `;
    const found: string[] = [];
    this.#layers.entries.forEach(({ names }, file) => {
      if (names.includes(spaced)) found.push(file);
    });
    return found;
  }

  #entry(file: string): Entry | undefined {
    return this.#layers.unsaved?.get(file)?.entry ?? this.#layers.entries.get(file);
  }

  #filesListing(list: Listed, item: string): readonly string[] {
    const onDisk = this.saved.#index(list).get(item) ?? [];
    return this.#withUnsaved(onDisk, (file) =>
      this.#entry(file)?.[list].some((each) => each === item),
    );
  }

  #withUnsaved(onDisk: readonly string[], belongs: (file: string) => unknown): readonly string[] {
    const { unsaved } = this.#layers;
    if (!unsaved) return onDisk;
    const changed = [...unsaved.keys()].filter(belongs);
    const kept = onDisk.filter((file) => !unsaved.has(file));
    return changed.length === 0 ? kept : [...kept, ...changed].sort();
  }

  #index(list: Listed): Map<string, string[]> {
    return remember(this.#indexes, list, () => {
      const index = new Map<string, string[]>();
      for (const [file, entry] of this.#layers.entries) {
        for (const item of entry[list]) append(index, item, file);
      }
      return index;
    });
  }
}
