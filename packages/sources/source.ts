import type { Unchecked } from "./facts.js";

export const MAX_FILE_MEGABYTES = 10;
export const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 2 ** 20;

export interface Listing {
  /** Sorted. */
  files: string[];
  /** Folders that could not be opened. */
  unreadable: Unchecked[];
}

export interface Stamp {
  /** Changes whenever the content does. Empty if that cannot be promised. */
  version: string;
  /** It is a link to another file of the project. */
  isLink: boolean;
}

/** Where a project's files come from. They are named relative to its root, with `/`. */
export interface Source {
  list(): Listing;
  /** The same, for a source that can leave this thread free meanwhile. */
  listInBackground?(): Promise<Listing>;
  /** Far cheaper than reading. Undefined for what is no plain file of this project. */
  stamp(file: string): Stamp | undefined;
  /** At most `limit` bytes. Undefined if the file is gone; any other failure is a system error. */
  read(file: string, limit?: number): Buffer | undefined;
}
