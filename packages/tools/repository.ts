import type { FormatFacts } from "#formats/types";
import type { ScriptFacts } from "#languages/facts/script";

export interface FileFacts extends FormatFacts {
  script?: ScriptFacts;
}

/** What a tool may ask of a project. Files are named relative to the root, with `/`. */
export interface Repository {
  /** Sorted; without what git ignores or the configuration excludes. */
  readonly files: readonly string[];
  /** The same project without unsaved text. What is memoised on it outlasts a keystroke. */
  readonly saved: Repository;

  /** The files that an editor holds with other text than the disk's. */
  readonly unsavedFiles: readonly string[];

  has(file: string): boolean;
  isUnsaved(file: string): boolean;
  /** Parsed on first use, then cached in memory and on disk. */
  facts(file: string): FileFacts;
  /** Unsaved text if there is any, else read from disk. Undefined for a binary or missing file. */
  text(file: string): string | undefined;
  /** The project file that an import names, through aliases and workspace packages too. */
  resolve(from: string, specifier: string): string | undefined;

  /** Runs `compute` once, or once a key. It is known by identity, so declare it once. */
  memo<T>(compute: (repository: Repository) => T): T;
  memo<T, Key>(compute: (repository: Repository, key: Key) => T, key: Key): T;
}
