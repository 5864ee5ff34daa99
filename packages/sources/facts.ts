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
 * - `declare`: a constant or an env interface names it.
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

/** One place where a key is written. The span covers the name alone, without quotes. */
export interface KeySite extends Span, Assignment {
  key: string;
  role: KeyRole;
  /** The mechanism, as shown to users: `process.env`, `dotenv`, `compose`, `shell`... */
  via: string;
  /** Equal, within a file, for the sites of one object literal, env map or dotenv file. */
  group?: number;
  /** The file both gives and uses the key, as a script or workflow does with its own variables. */
  local?: true;
  /** A read that has a default, or that only asks whether the key is set. */
  optional?: true;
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
  /** The key is not written here but comes through this constant; the span is that expression's. */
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
