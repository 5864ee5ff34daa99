import type { KeyPlace } from "#sources/facts";
import { compareText, groupBy } from "#support/collections";

type Lists = ReadonlySet<readonly KeyPlace[]>;

const sorted = new WeakSet<KeyPlace[]>();

/** The places in some lists, by key or by file. Made from an earlier index, it redoes only what differs. */
export class PlaceIndex {
  readonly #lists: Lists;
  readonly #groups: Map<string, KeyPlace[]>;

  constructor(lists: Lists, by: "key" | "file", earlier?: PlaceIndex) {
    const before: Lists = earlier ? earlier.#lists : new Set();
    const gone = new Set(onlyIn(before, lists));
    const added = groupBy(onlyIn(lists, before), (place) => place[by]);
    this.#lists = lists;
    this.#groups = earlier ? new Map(earlier.#groups) : added;
    if (!earlier) return;
    for (const name of new Set([...Array.from(gone, (place) => place[by]), ...added.keys()])) {
      const kept = this.#groups.get(name)?.filter((place) => !gone.has(place)) ?? [];
      const places = kept.concat(added.get(name) ?? []);
      if (places.length > 0) this.#groups.set(name, places);
      else this.#groups.delete(name);
    }
  }

  /** In no particular order. */
  get names(): string[] {
    return [...this.#groups.keys()];
  }

  has(name: string): boolean {
    return this.#groups.has(name);
  }

  /** By file, then by position. */
  get(name: string): readonly KeyPlace[] {
    const places = this.#groups.get(name);
    if (places && !sorted.has(places)) sorted.add(places.sort(comparePlaces));
    return places ?? [];
  }
}

export function comparePlaces(a: KeyPlace, b: KeyPlace): number {
  return compareText(a.file, b.file) || a.start - b.start;
}

function onlyIn(lists: Lists, others: Lists): KeyPlace[] {
  return [...lists].filter((list) => !others.has(list)).flat();
}
