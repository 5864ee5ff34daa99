import type { KeyLiteral } from "#languages/facts/script";
import type { KeyPlace, KeySite, Place } from "#sources/facts";
import { groupBy, remember } from "#support/collections";
import type { Registry } from "../registry.js";
import { collectKeys } from "./collect.js";
import type { Constant } from "./constants.js";
import type { FieldUses } from "./field-uses.js";
import { comparePlaces, PlaceIndex } from "./place-index.js";
import type { CheckedField } from "./schemas.js";
import type { Family, Share, UnseenPlace } from "./types.js";

export type { Constant, Family, UnseenPlace };

/** Who declares, reads, sets and supplies each key of a project. */
export class Keys {
  readonly constants: readonly Constant[];
  readonly families: readonly Family[];
  readonly unseenReads: readonly UnseenPlace[];
  readonly checkedFields: readonly CheckedField[];
  readonly #registry: Registry;
  readonly #byKey: PlaceIndex;
  readonly #byFile: PlaceIndex;
  readonly #shares: readonly Share[];
  readonly #constantsByKey: Map<string, Constant[]>;
  readonly #unseenByFile: Map<string, UnseenPlace[]>;
  readonly #fieldUses: FieldUses;
  readonly #literals = new Map<string, KeyLiteral[]>();

  constructor(registry: Registry) {
    const { shares, fieldUses, schemas } = collectKeys(registry);
    this.#registry = registry;
    this.#shares = shares;
    this.#fieldUses = fieldUses;
    this.checkedFields = schemas.checked;
    this.constants = [...new Set(shares.flatMap(({ constants }) => constants))].sort(comparePlaces);
    this.#constantsByKey = groupBy(this.constants, ({ key }) => key);
    this.families = shares.flatMap(({ families }) => families);
    this.unseenReads = shares.flatMap(({ unseenReads }) => unseenReads);
    this.#unseenByFile = groupBy(this.unseenReads, ({ file }) => file);
    const lists = new Set([this.constants, ...shares.map(({ places }) => places)]);
    const saved = registry === registry.saved ? undefined : keysOf(registry.saved);
    this.#byKey = new PlaceIndex(lists, "key", saved && saved.#byKey);
    this.#byFile = new PlaceIndex(lists, "file", saved && saved.#byFile);
  }

  /** In no particular order. */
  get keys(): readonly string[] {
    return this.#byKey.names;
  }

  /** The reads that throw if their key is unset. */
  get throwing(): KeyPlace[] {
    return this.#shares
      .flatMap(({ places }) => places.filter(({ throws }) => throws !== undefined))
      .sort(comparePlaces);
  }

  has(key: string): boolean {
    return this.#byKey.has(key);
  }

  /** By file, then by position. Without the uses of a schema's field, which take parsing to find. */
  placesOf(key: string): readonly KeyPlace[] {
    return this.#byKey.get(key);
  }

  /** The places at which a process looks for the key in its environment. */
  takersOf(key: string): KeyPlace[] {
    return this.placesOf(key).filter(takesFromEnvironment);
  }

  inFile(file: string): readonly KeyPlace[] {
    return this.#byFile.get(file);
  }

  /** With the uses of its field. The scripts that name the key are parsed. */
  everyPlaceOf(key: string): readonly KeyPlace[] {
    return withUses(this.placesOf(key), this.#fieldUses.of(key));
  }

  /** With the uses of fields. The script is parsed. */
  everyPlaceIn(file: string): readonly KeyPlace[] {
    return withUses(this.inFile(file), this.#fieldUses.inFile(file));
  }

  /** Where a script may read keys whose names are written nowhere. */
  unseenReadsIn(file: string): readonly UnseenPlace[] {
    return this.#unseenByFile.get(file) ?? [];
  }

  /** Where a field's parsed object goes on to something that may use any of its fields. It is slow. */
  escapeOf(field: KeyPlace): Place | undefined {
    return this.#fieldUses.escapeOf(field);
  }

  constantsOf(key: string): readonly Constant[] {
    return this.#constantsByKey.get(key) ?? [];
  }

  /** A script's key-shaped strings and property names that are none of its places. It is parsed. */
  literalsIn(file: string): readonly KeyLiteral[] {
    return remember(this.#literals, file, () => this.#findLiterals(file));
  }

  #findLiterals(file: string): KeyLiteral[] {
    const script = this.#registry.facts(file).script;
    if (!script) return [];
    const taken = new Set(this.everyPlaceIn(file).map(({ start }) => start));
    const strings = script.strings.map(({ key, start, end, line }): KeyLiteral => ({
      key,
      start,
      end,
      line,
      kind: "string",
    }));
    return [...script.literals, ...strings].filter(({ start }) => !taken.has(start));
  }
}

export function keysOf(registry: Registry): Keys {
  return registry.memo(indexKeys);
}

/** Whether a place is a field of a schema that the environment is parsed with. */
export function isField({ field }: KeySite): boolean {
  return field !== undefined;
}

/** Whether a process that runs this place looks for the key in its environment. */
export function takesFromEnvironment({ role, parsed, field }: KeySite): boolean {
  return field ? !field.isRemapped : role === "read" && !parsed;
}

/** Whether code takes the key's value here to do something with it. */
export function isUse({ key, role, feeds }: KeySite): boolean {
  return role === "read" && feeds !== key;
}

function indexKeys(registry: Registry): Keys {
  return new Keys(registry);
}

/** A call of a wrapper may look like a use too. */
function withUses(places: readonly KeyPlace[], uses: readonly KeyPlace[]): readonly KeyPlace[] {
  if (uses.length === 0) return places;
  const taken = new Set(places.map(({ file, start }) => `${start} ${file}`));
  return [...places, ...uses.filter(({ file, start }) => !taken.has(`${start} ${file}`))].sort(
    comparePlaces,
  );
}
