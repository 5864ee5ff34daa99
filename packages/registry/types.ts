import type { Config } from "#config/types";
import type { Mark } from "#facts/outline";
import type { ScriptTree } from "#facts/script/tree";
import type { FileFacts, KeySite, Span } from "#facts/types";

/** A span, with its file. */
export interface Spot extends Span {
  file: string;
}

/** A key's site, with its file. */
export interface Place extends KeySite {
  file: string;
  /** The key is not written here but comes through this constant; the span is that expression's. */
  through?: string;
}

/** Something that could not be checked. It makes the exit status 2. */
export interface Unchecked {
  file: string;
  reason: string;
}

export type { Mark };

/**
 * A project at one moment. Its answers never change: an edit gives a new registry. Files are named
 * relative to the root, with `/`.
 */
export interface Registry {
  readonly root: string;
  readonly config: Config;
  /** Sorted; without what git ignores or the configuration excludes. */
  readonly files: readonly string[];
  /** The same project without unsaved text. What is memoised on it outlasts a keystroke. */
  readonly saved: Registry;
  /** Files and folders whose text could not be had. */
  readonly unreadable: readonly Unchecked[];
  has(file: string): boolean;
  isUnsaved(file: string): boolean;
  hasMark(file: string, mark: Mark): boolean;
  filesMarked(mark: Mark): readonly string[];
  /** The files whose text holds this upper-case word of two or more parts, such as `API_URL`. */
  filesWithWord(word: string): readonly string[];
  /** Whether a file may use this word in a way that has no exact place. */
  mentions(file: string, word: string): boolean;
  /** The words of a file that are or may be keys with a place, known without parsing it. */
  words(file: string): readonly string[];
  /** The scripts, of those not marked `env`, that may import this name, call it with a key or look it up. */
  filesNaming(name: string): readonly string[];
  /** Whether a file is among those. It is far cheaper than the list. */
  hasName(file: string, name: string): boolean;
  /** The scripts, of those not marked `env`, that give a key-shaped string such a name. */
  filesHolding(matches: (name: string) => boolean): readonly string[];
  /** Parsed on first use, then cached in memory and on disk. */
  facts(file: string): FileFacts;
  /** Unsaved text if there is any, else read from disk. Undefined for a binary or missing file. */
  text(file: string): string | undefined;
  /** A script's syntax tree. Few are kept, so prefer facts for anything that a warm run needs. */
  tree(file: string): ScriptTree | undefined;
  /** The project file that an import names, through aliases and workspace packages too. */
  resolve(from: string, specifier: string): string | undefined;
  /** Runs `compute` once for this registry, or once a key. It is known by identity, so declare it once. */
  memo<T>(compute: (registry: Registry) => T): T;
  memo<T, Key>(compute: (registry: Registry, key: Key) => T, key: Key): T;
}
