import type { Exception } from "#config/types";
import type { Place } from "#sources/facts";

export interface Site extends Place {
  /** A service's other names, such as `web.service`. An entry may use any of them. */
  aliases?: readonly string[];
}

/** What one backend has of a key or a service. */
export interface Cell {
  backend: string;
  /** Where it supplies the key or defines the service. */
  place?: Site;
  /** It has no place, and all of its files could be read. Otherwise nothing is known. */
  lacks: boolean;
  /** None of the code that it runs reads the key. */
  isUnread?: boolean;
}

/** One key or service across the backends of a group. */
export interface Row {
  name: string;
  /** Where a difference is reported: the payload's first read, or the service's definition. */
  site: Site;
  cells: Cell[];
  /** The service that the cells are about, where each backend gives the key to some service. */
  service?: string;
  differs: boolean;
  /** The entry that names it, whether or not it differs. */
  entry?: Exception;
}

export function differ(cells: readonly Cell[]): boolean {
  return cells.some(({ place }) => place) && cells.some(({ lacks }) => lacks);
}

export function isUndeclaredGap({ differs, entry }: Row): boolean {
  return differs && !entry;
}

export function namesOfRow({ name, site }: Pick<Row, "name" | "site">): string[] {
  return [name, ...(site.aliases ?? [])];
}
