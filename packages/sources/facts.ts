// Facts are plain JSON, since they are cached, and never hold a variable's value.
import type { Offsets } from "#support/offsets";

/** UTF-16 offsets into a file's text without its byte-order mark. `line` starts at 1. */
export interface Span extends Offsets {
  line: number;
}

/**
 * - `read`: the value is taken from the environment.
 * - `set`: code puts it there, or deletes it.
 * - `supply`: a deployment, CI, dotenv or shell file puts it there.
 * - `document`: it is listed without being supplied, as by a commented dotenv line or `turbo.json`.
 * - `declare`: a constant, an env interface or a schema's field names it.
 */
export type KeyRole = "read" | "set" | "supply" | "document" | "declare";

/** How code sets a key. */
export interface Assignment {
  /** Where its value is written, without quotes, if that is a plain literal. */
  value?: Offsets;
  /** It leaves a value that is already there, as `??=` does. */
  isDefault?: true;
  deletes?: true;
  conditional?: true;
  /**
   * The properties that lead to its env object, with `*` for a list: `test.projects.*.test.env`.
   * It is `process.env` if the object is put into the script's own environment.
   */
  holder?: string;
}

/** What a schema demands of a variable, and what it makes of its text. */
export interface Field {
  /** The schema is known to reject an environment that lacks it. */
  needed?: true;
  /** It is one of a list of words. */
  hasChoices?: true;
  /** `boolean` is true for words such as `true` and `1`; `truthy` is, for any text at all. */
  output: "text" | "number" | "boolean" | "truthy" | "equals" | "other";
  /** Where the text is written that `equals` compares it with. */
  equals?: Offsets;
  /** A runtime map fills it from other keys, so its own name is not looked for. */
  isRemapped?: true;
}

/** When code throws or exits, if it does so without a key. */
export interface Throws {
  throws?: "onLoad" | "later";
  /** The module-level functions that are sure to throw if they are called. */
  thrownBy?: string[];
}

/** One place where a key is written. The span covers the name alone, without quotes. */
export interface KeySite extends Span, Assignment, Throws {
  key: string;
  role: KeyRole;
  /** The mechanism, as shown to users: `process.env`, `dotenv`, `compose`, `shell`... */
  via: string;
  /** Equal, within a file, for the sites of one object literal, env map or dotenv file. */
  group?: number;
  /** The key is made from the name here, in whatever case, and is not spelt out. */
  isImplied?: true;
  /** The reader takes the key in upper or lower case alike. */
  anyCase?: true;
  /** The file both gives and uses the key, as a script or workflow does with its own variables. */
  local?: true;
  /** A supply that takes its value from the same key outside: `KEY: ${KEY}`. */
  isPassedOn?: true;
  /** A read or a field that has a default, or that does without the key. */
  optional?: true;
  /** Where its default is written, without quotes, if that is a plain literal. */
  default?: Offsets | "computed";
  field?: Field;
  /** A read of what a schema gave back, not of the environment. */
  parsed?: true;
  /** A read that only hands the value to this field of a schema. */
  feeds?: string;
  /** The field gets something that is made from the value, as by a comparison or a template. */
  isDerived?: true;
}

/** What any reader says of a file. */
export interface KeyFacts {
  sites: KeySite[];
  /** Names that may be used here, with no exact place, and so stay alive. A registry has digests. */
  mentions: string[];
  /** Computed keys that are read, with `*` for the unknown parts: `STORE_*_REGION`. */
  families: string[];
  /** Why a file of a format that we read could not be read. It never quotes the file. */
  problem?: string;
}

/** A span, with its file. */
export interface Place extends Span {
  file: string;
}

/** A key's site, with its file. */
export interface KeyPlace extends KeySite, Place {
  /** The key is not written here but comes through this constant, or this path of a schema. */
  through?: string;
}

/** Something that could not be checked. It makes the exit status 2. */
export interface Unchecked {
  file: string;
  reason: string;
}

/** Stands for a file as a whole. */
export function startOfFile(file: string): Place {
  return { file, start: 0, end: 0, line: 1 };
}

/** How a message names a place. */
export function at(place: { file: string; line: number }): string {
  return `${place.file}:${place.line}`;
}

/** No check may tell greater distances between a script's lines apart: the cache does not. */
export const NEAR_LINES = 3;
