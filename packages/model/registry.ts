import type { Config } from "#config/types";
import type { ScriptTree } from "#languages/javascript/tree";
import type { PythonTree } from "#languages/python/tree";
import type { Unchecked } from "#sources/facts";
import type { Repository } from "#tools/repository";
import type { Mark } from "./registry/outline.js";

export type { Mark };

/** A project at one moment. Its answers never change: an edit gives a new registry. */
export interface Registry extends Repository {
  readonly root: string;
  readonly config: Config;
  readonly saved: Registry;
  /** Files and folders whose text could not be had. */
  readonly unreadable: readonly Unchecked[];
  /** The project as it was before the change that is being judged, if one is. A merge has two. */
  readonly bases: readonly Registry[];
  /** Equal for equal texts. */
  hashOf(file: string): string | undefined;
  hasMark(file: string, mark: Mark): boolean;
  filesMarked(mark: Mark): readonly string[];
  /** The files whose text holds this upper-case word of two or more parts, such as `API_URL`. */
  filesWithWord(word: string): readonly string[];
  /** Whether a file may use this word in a way that has no exact place. */
  mentions(file: string, word: string): boolean;
  /** The words of a file that are or may be keys with a place, known without parsing it. */
  words(file: string): readonly string[];
  /** The scripts, of those not marked `env`, that may import this name or call it with a key, or look `.KEY` up. */
  filesNaming(name: string): readonly string[];
  /** Whether a file is among those. It is far cheaper than the list. */
  hasName(file: string, name: string): boolean;
  /** The scripts, of those not marked `env`, that give a key-shaped string such a name. */
  filesHolding(matches: (name: string) => boolean): readonly string[];
  /** What a global pattern captures in a file. It only tells which files are worth parsing. */
  captures(file: string, pattern: RegExp): readonly string[];
  /** A JavaScript file's syntax tree. Few are kept, so prefer facts for anything that a warm run needs. */
  tree(file: string): ScriptTree | undefined;
  pythonTree(file: string): PythonTree | undefined;
  memo<T>(compute: (registry: Registry) => T): T;
  memo<T, Key>(compute: (registry: Registry, key: Key) => T, key: Key): T;
}
