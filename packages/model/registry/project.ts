import { CONFIG_FILES, DEFAULT_CONFIG, isConfigFile } from "#config/defaults";
import { ConfigError, parseConfig } from "#config/parse";
import type { Config } from "#config/types";
import type { AnyParsed } from "#languages/all";
import { loadCache, saveCache } from "#sources/cache";
import { DiskSource } from "#sources/disk-source";
import { GitSource } from "#sources/git-source";
import type { Blobs } from "#sources/history";
import { loadConfig } from "#sources/load-config";
import { selectionOf } from "#sources/selection";
import type { Listing, Source } from "#sources/source";
import type { Registry } from "../registry.js";
import { emptyEntry, type Entry, entryOf, forCache, hashOf } from "./entry.js";
import { currentText, readEntry, type Reading, stampOf } from "./read-entry.js";
import { readInParallel } from "./read-in-parallel.js";
import { keepAnswer, keptAnswer } from "./recall.js";
import { RecentTrees } from "./recent-trees.js";
import { CHANGED, type Reader, Snapshot, type Unsaved } from "./snapshot.js";
import { type Survey, surveyFiles } from "./survey.js";

export interface AnswerSlot<T> {
  kept: T | undefined;
  keep: (answer: T) => void;
}

/** A project, followed through time. It hands out registries, which never change. */
export class Project {
  /** Set while the saved configuration is bad; the last good one stays in force. */
  configError: ConfigError | undefined;
  readonly source: Source;
  readonly #usesCache: boolean;
  readonly #reader: Reader;
  #entries: Map<string, Entry> | undefined;
  #snapshot: Snapshot | undefined;
  #config = DEFAULT_CONFIG;
  #overlay: { unsaved: ReadonlyMap<string, Unsaved>; registry: Snapshot } | undefined;
  /** Of the texts that were last laid over the disk. A keystroke changes one of them. */
  #hashes = new Map<string, { text: string; hash: string }>();
  #needsSaving = false;
  #bases: readonly Project[] = [];
  /** The project on disk, if this is a version of it. That one keeps the cache. */
  #origin: Project | undefined;

  /** `root` is absolute, with links resolved. */
  constructor(
    readonly root: string,
    { cache = true, source = new DiskSource(root) }: { cache?: boolean; source?: Source } = {},
  ) {
    this.source = source;
    this.#usesCache = cache;
    const trees = new RecentTrees();
    this.#reader = {
      root,
      parse: (file, text) => trees.parse(file, text),
      readText: (file, entry) => {
        const text = currentText(source, file);
        // What is worked out from this text does not belong to the hash that was scanned.
        if (text === undefined || hashOf(text) !== entry.hash)
          Object.assign(entry, { stamp: "", hash: CHANGED });
        return text;
      },
      onLearnt: () => ((this.#origin ?? this).#needsSaving = true),
    };
  }

  /** The project as it was at the last refresh. */
  get registry(): Registry {
    return this.#snapshot ?? this.refresh();
  }

  /** Catches up with the source. If nothing changed, the registry is the same object as before. */
  refresh(): Registry {
    return this.#scan();
  }

  /** The same, on every core and without blocking. Let one end before starting another. */
  async warm(
    onProgress: (done: number, total: number) => void = () => undefined,
  ): Promise<Registry> {
    const listing = this.source.listInBackground?.() ?? this.source.list();
    // The cache loads while git runs.
    this.#known();
    const survey = this.#survey(await listing);
    return this.#apply(survey, await readInParallel(this.source, survey.stale, onProgress));
  }

  /** The project as git has it. A file that is the same on disk shares its facts. */
  at(blobs: Blobs): Project {
    const entries = this.#known();
    const source = new GitSource(this.root, this.source, blobs, (file, id) => {
      const entry = entries.get(file);
      return entry?.hash === id ? entry.stamp : undefined;
    });
    const version = new Project(this.root, { cache: this.#usesCache, source });
    version.#origin = this;
    version.#entries = entries;
    return version;
  }

  /** From now on, its registries know what they are a change to. */
  compareWith(bases: readonly Project[]): void {
    this.#bases = bases;
    this.#snapshot = this.#snapshot?.withBases(bases);
  }

  /**
   * The project with these texts in place of what is on disk, until the next call. Throws a
   * `ConfigError` if one of them is a bad configuration.
   */
  withTexts(texts: ReadonlyMap<string, string>): Registry {
    const saved = this.#snapshot ?? this.#scan();
    const last = this.#overlay;
    const unsaved = new Map<string, Unsaved>();
    const hashed = this.#hashes;
    this.#hashes = new Map();
    for (const [file, text] of texts) {
      const [known, seen] = [last?.unsaved.get(file), hashed.get(file)];
      const hash = seen?.text === text ? seen.hash : hashOf(text);
      this.#hashes.set(file, { text, hash });
      if (hash === this.#entries?.get(file)?.hash || !this.#takes(file)) continue;
      const parse = (): AnyParsed => this.#reader.parse(file, text);
      const entry = known?.text === text ? known.entry : entryOf(file, text, hash, parse);
      unsaved.set(file, { text, entry });
    }
    if (unsaved.size === 0) return saved;
    const isSame =
      last?.registry.saved === saved &&
      last.unsaved.size === unsaved.size &&
      [...unsaved].every(([file, { entry }]) => last.unsaved.get(file)?.entry === entry);
    if (isSame) return last.registry;
    const configFile = CONFIG_FILES.find((name) => unsaved.has(name));
    const config = configFile ? parseConfig(configFile, texts.get(configFile) ?? "") : saved.config;
    this.#overlay = { unsaved, registry: saved.withUnsaved(unsaved, config) };
    return this.#overlay.registry;
  }

  /**
   * The cached answer to a question if nothing that it rests on has changed, else a new one.
   * It must be plain JSON, and follow from the question and the registry alone. If it gives a
   * position in a script, it must name that script. Each topic keeps its last answer.
   */
  async recall<T>(
    topic: string,
    question: unknown,
    answer: (registry: Registry) => T | Promise<T>,
  ): Promise<T> {
    const { kept, keep } = this.slot<T>(topic, question);
    if (kept !== undefined) return kept;
    const found = await answer(this.registry);
    keep(found);
    return found;
  }

  /** The two halves of `recall`, for an answer about today's registry that is built up over time. */
  slot<T>(topic: string, question: unknown): AnswerSlot<T> {
    const registry = this.#snapshot ?? this.#scan();
    const isKept = this.#usesCache && registry.unreadable.length === 0;
    return {
      kept: isKept ? (keptAnswer(registry, topic, question) as T | undefined) : undefined,
      keep: (answer) => {
        if (isKept) keepAnswer(registry, topic, question, answer);
      },
    };
  }

  /** Writes the cache, if there is anything new to keep. */
  save(): void {
    const isWanted = this.#usesCache && this.#needsSaving && !this.#origin;
    if (isWanted && this.#entries)
      saveCache(
        this.root,
        Array.from(this.#entries, ([file, entry]) => [file, forCache(entry)]),
      );
    this.#needsSaving = false;
  }

  /** Of the files that the scan left out, only one that is not yet on disk can be added. */
  #takes(file: string): boolean {
    if (this.#entries?.has(file)) return true;
    if (isConfigFile(file)) return true;
    return selectionOf(this.#config)(file) && stampOf(this.source, file) === undefined;
  }

  #scan(): Snapshot {
    const survey = this.#survey(this.source.list());
    return this.#apply(
      survey,
      survey.stale.map((stale) => readEntry(this.source, stale)),
    );
  }

  #known(): Map<string, Entry> {
    return (this.#entries ??= this.#usesCache ? loadCache(this.root) : new Map<string, Entry>());
  }

  #survey(listing: Listing): Survey {
    return surveyFiles(this.source, listing, this.#loadConfig(), this.#known());
  }

  #apply({ config, files, stale, unreadable }: Survey, readings: readonly Reading[]): Snapshot {
    const known = this.#known();
    const read = new Map(stale.map(({ file }, index) => [file, readings[index]]));
    const entries = new Map<string, Entry>();
    let changed = false;
    for (const file of files) {
      const reading = read.get(file);
      if (reading === undefined && read.has(file)) continue;
      const before = known.get(file);
      const isNew = typeof reading === "object" && !isSameNonText(before, reading);
      const entry = isNew ? reading : (before ?? emptyEntry(""));
      const stamp = typeof reading === "object" ? reading.stamp : (reading ?? entry.stamp);
      this.#needsSaving ||= stamp !== entry.stamp;
      if (!this.#origin) entry.stamp = stamp;
      changed ||= entry !== before;
      entries.set(file, entry);
    }
    changed ||= entries.size !== known.size;
    this.#needsSaving ||= changed;
    if (changed || this.#snapshot?.config !== config) {
      this.#entries = entries;
      this.#snapshot = new Snapshot(this.#reader, {
        config,
        entries,
        unreadable,
        bases: this.#bases,
      });
    }
    return this.#snapshot;
  }

  #loadConfig(): Config {
    try {
      this.#config = loadConfig(this.source, this.#config);
      this.configError = undefined;
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      this.configError = error;
    }
    return this.#config;
  }
}

/** A file that stays binary or unreadable has not changed in any way that matters. */
function isSameNonText(before: Entry | undefined, after: Entry): boolean {
  return before?.hash === "" && after.hash === "" && before.failure === after.failure;
}
