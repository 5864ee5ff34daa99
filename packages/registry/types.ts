import type { Config } from "#config/types";
import type { ScriptTree } from "#facts/script/tree";
import type { FileFacts, KeySite } from "#facts/types";

/** A key's site, with its file. */
export interface Place extends KeySite {
  file: string;
}

/** Something that could not be checked. It makes the exit status 2. */
export interface Unchecked {
  file: string;
  reason: string;
}

/**
 * What a look at a file's text shows, without parsing it.
 * - `script`: JavaScript or TypeScript, or a component with a script block.
 * - `format`: one of the other readers claims it.
 * - `prose`: Markdown and the like, which documents a key but does not use it.
 * - `test`: a test, or support code for tests.
 * - `env`: a script that may touch the environment or declare a key's constant.
 * - `gate`: a script that may decide whether a test runs.
 * - `guards`: a script that may declare a guard.
 */
export type Mark = "script" | "format" | "prose" | "test" | "env" | "gate" | "guards";

/**
 * A project at one moment. Its answers never change: an edit gives a new registry. Files are named
 * relative to the root, with `/`.
 */
export interface Registry {
  readonly root: string;
  readonly config: Config;
  /** Sorted; without what git ignores or the configuration excludes. */
  readonly files: readonly string[];
  has(file: string): boolean;
  hasMark(file: string, mark: Mark): boolean;
  filesMarked(mark: Mark): readonly string[];
  /** The files whose text holds this upper-case word of two or more parts, such as `API_URL`. */
  filesWithWord(word: string): readonly string[];
  /** Parsed on first use, then cached in memory and on disk. */
  facts(file: string): FileFacts;
  /** Unsaved text if there is any, else read from disk. Undefined for a binary or missing file. */
  text(file: string): string | undefined;
  /** A script's syntax tree. Few are kept, so prefer facts for anything that a warm run needs. */
  tree(file: string): ScriptTree | undefined;
  /** The project file that an import names, through aliases and workspace packages too. */
  resolve(from: string, specifier: string): string | undefined;
  /** Runs `compute` once for this registry. The function is the key, so declare it once. */
  memo<T>(compute: (registry: Registry) => T): T;
}
