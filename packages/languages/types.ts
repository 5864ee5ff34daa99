import type { KeyFacts } from "#sources/facts";

/**
 * - `script`: a language claims it.
 * - `python`: that language is Python.
 * - `format`: one of the other readers claims it.
 * - `prose`: Markdown and the like, which documents a key but does not use it.
 * - `test`: a test, or support code for tests.
 * - `suite`: such a file that may declare tests.
 * - `env`: code that may touch the environment.
 * - `gate`: code that may decide whether a test runs.
 * - `guards`: code that may declare a guard.
 * - `disables`: a script or format that may have a disable comment for one of our rules.
 */
export type Mark =
  | "script"
  | "python"
  | "format"
  | "prose"
  | "test"
  | "suite"
  | "env"
  | "gate"
  | "guards"
  | "disables";

export interface Outline {
  marks: Mark[];
  /** The key-shaped words of code that may be a name in code or a whole string. */
  words: string[];
  /** Of its other key-shaped words, which may be values. */
  digests: string[];
  /**
   * What a script imports, calls with something like a key, or looks up in an `env` (`.KEY`), between
   * spaces. As lists, they would be most of the strings that a warm run has to load.
   */
  names: string;
  /** The names to which a script assigns a key-shaped string. */
  holders: string[];
}

/** A syntax tree, or why there is none. The reason never quotes the file. */
export type ParseResult<Tree> = { tree: Tree; problem?: never } | { tree?: never; problem: string };

/** All that the registry needs of a programming language. */
export interface Language<Tree, Facts extends KeyFacts> {
  /** With no text, it goes by the name alone. */
  claims: (file: string, text: string) => boolean;
  /** Undefined for generated code, whose words only count as mentions. */
  outline: (file: string, text: string) => Outline | undefined;
  parse: (file: string, text: string) => ParseResult<Tree>;
  read(tree: Tree): Facts;
  /** The names in these facts, apart from their sites, that the model may find to be keys. */
  candidateKeys: (facts: Facts) => string[];
}
