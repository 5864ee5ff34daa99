import type { UnseenRead } from "#languages/facts/script";
import type { KeyPlace, Place } from "#sources/facts";
import type { Constant } from "./constants.js";

/** Computed keys that a file reads, with `*` for the unknown parts. */
export interface Family {
  pattern: string;
  file: string;
}

/** A place that may read any key. */
export type UnseenPlace = Place & Pick<UnseenRead, "how">;

/** What one file, or the schemas, add to the project's keys. */
export interface Share {
  places: KeyPlace[];
  /** Those that it declares by their names, and those of any file that it uses. */
  constants: Constant[];
  families: Family[];
  unseenReads: UnseenPlace[];
}
