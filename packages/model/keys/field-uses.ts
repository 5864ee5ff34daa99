// Where code takes the fields of a parsed environment. Hundreds of scripts may, so each is parsed
// only when a question is about it, or its outline shows a name that no schema has.
import type { Lookup, SettingsObject } from "#languages/facts/schemas";
import type { KeyPlace, Place } from "#sources/facts";
import { isKeyShaped } from "#sources/key-names";
import { distinct, remember } from "#support/collections";
import { lazy } from "#support/lazy";
import type { SymbolFinder } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import type { ParsedObject, Schemas } from "./schemas.js";
import { UserSearch } from "./search.js";
import { CONFIG_SERVICE } from "./wrappers.js";

export class FieldUses {
  readonly #registry: Registry;
  readonly #schemas: Schemas;
  readonly #symbols: SymbolFinder;
  readonly #sources = new Map<SettingsObject, ParsedObject[]>();
  readonly #byFile = new Map<string, KeyPlace[]>();
  readonly #users = lazy(() => this.#findUsers());
  readonly #escapes = lazy(() => this.#findEscapes());

  constructor(symbols: SymbolFinder, schemas: Schemas) {
    this.#registry = symbols.registry;
    this.#symbols = symbols;
    this.#schemas = schemas;
  }

  of(key: string): KeyPlace[] {
    if (!this.#schemas.keys.has(key)) return [];
    const isIndexed = key.includes("_") && !this.#schemas.keysWithPaths.has(key);
    const files = isIndexed
      ? this.#registry.filesWithWord(key)
      : new Set([...this.#users(), ...this.#registry.filesNaming(`.${key}`)]);
    return [...files].flatMap((file) => this.inFile(file).filter((use) => use.key === key));
  }

  inFile(file: string): readonly KeyPlace[] {
    if (this.#schemas.keys.size === 0) return [];
    return remember(this.#byFile, file, () =>
      distinct(this.#objectsIn(file).flatMap((object) => this.#usesOf(file, object))),
    );
  }

  escapeOf(field: KeyPlace): Place | undefined {
    const escapes = this.#escapes();
    // Nothing is known of what becomes of a schema that is not seen to be parsed with.
    return escapes.has(field) ? escapes.get(field) : field;
  }

  /** The scripts that may have strays: those that touch the environment or import a parsed object. */
  filesWithStrays(): string[] {
    if (this.#schemas.keys.size === 0) return [];
    const importers = new UserSearch(this.#registry, []);
    for (const file of this.#schemas.homes) {
      for (const { parse, names } of this.#objectsIn(file)) {
        for (const name of parse?.isForEnv ? names : []) importers.addDeclaration(name, file);
      }
    }
    return [...this.#registry.filesMarked("env"), ...importers.files];
  }

  /** Lookups of keys that no schema has, in objects that hold only their schema's fields. */
  straysIn(file: string): KeyPlace[] {
    const registry = this.#registry;
    const isStray = (key: string): boolean => !this.#schemas.keys.has(key) && isKeyShaped(key);
    const isSuspect =
      registry.hasMark(file, "env") ||
      registry.words(file).some((word) => isStray(word) && registry.hasName(file, `.${word}`));
    return (isSuspect ? this.#objectsIn(file) : []).flatMap((object) => {
      const lookups = object.lookups.filter(({ key }) => isStray(key));
      if (lookups.length === 0 || !(object.parse ?? object.isNamedSo)) return [];
      const sources = this.#sourcesOf(file, object);
      if (sources.length === 0 || sources.some(({ isOpen }) => isOpen)) return [];
      // AdonisJS's `get` falls back on the environment itself.
      return lookups.map((lookup) => useAt(file, lookup, lookup.key, !lookup.isCall));
    });
  }

  #objectsIn(file: string): readonly SettingsObject[] {
    const isScript = this.#registry.hasMark(file, "script");
    return (isScript && this.#registry.facts(file).script?.settings) || [];
  }

  #usesOf(file: string, object: SettingsObject): KeyPlace[] {
    const mayBeField = ({ key, isCall }: Lookup): boolean =>
      this.#schemas.keys.has(key) || (isCall === true && this.#schemas.keysWithPaths.size > 0);
    const lookups = object.lookups.filter(mayBeField);
    if (lookups.length === 0) return [];
    const fields = this.#sourcesOf(file, object).flatMap((source) => source.fields);
    if (fields.length === 0 && !this.#mayBeParsed(file, object)) return [];
    return lookups.flatMap((lookup) => {
      if (this.#schemas.keys.has(lookup.key)) return useAt(file, lookup, lookup.key);
      return fields
        .filter(({ path }) => `${path}.`.startsWith(`${lookup.key}.`))
        .map(({ place }) => useAt(file, lookup, place.key));
    });
  }

  /** The parses that an object comes from, through any number of modules. */
  #sourcesOf(file: string, object: SettingsObject): ParsedObject[] {
    return remember(this.#sources, object, () => {
      // Imports may be circular.
      this.#sources.set(object, []);
      return this.#findSources(file, object)
        .filter(({ fields }) => fields.length > 0)
        .map((source) => (object.isOpen ? { ...source, isOpen: true } : source));
    });
  }

  #findSources(file: string, { parse, reference }: SettingsObject): ParsedObject[] {
    if (parse) return [this.#schemas.resultOf(this.#symbols, file, parse)];
    if (!reference) return [];
    if (reference.from === CONFIG_SERVICE.from) {
      return reference.path[0] === CONFIG_SERVICE.name ? [this.#schemas.injected] : [];
    }
    const found = this.#symbols.find(file, reference, (symbol) => {
      // `export default result.data` is known by the name `result`.
      const name = symbol.name.replace(/\.(?:data|value|output)$/, "");
      const sources = this.#objectsIn(symbol.file)
        .filter(({ names }) => names.includes(name))
        .flatMap((object) => this.#sourcesOf(symbol.file, object));
      return sources.length > 0 ? sources : undefined;
    });
    return found ?? [];
  }

  /** Whether an object of unknown origin, such as an injector hands in, is named like settings. */
  #mayBeParsed(file: string, { isNamedSo, reference }: SettingsObject): boolean {
    if (!isNamedSo || !reference) return isNamedSo === true;
    const plainObject = this.#symbols.find(file, reference, (symbol) =>
      this.#registry.facts(symbol.file).script?.objects?.find((name) => name === symbol.name),
    );
    return plainObject === undefined;
  }

  /** Every script that may hold a parsed object. */
  #findUsers(): ReadonlySet<string> {
    const homes = this.#schemas.share.places.map(({ file }) => file);
    const search = new UserSearch(this.#registry, [...this.#registry.filesMarked("env"), ...homes]);
    if (this.#schemas.injected.fields.length > 0) search.addUsers(CONFIG_SERVICE.name);
    search.run((file, { settings = [] }) =>
      settings.map((object) => () => {
        if (object.names.length === 0 || this.#sourcesOf(file, object).length === 0) return true;
        for (const name of object.names) search.addDeclaration(name, file);
        return true;
      }),
    );
    return search.files;
  }

  /** Has each field that is seen to be parsed, with its escape if it has one. */
  #findEscapes(): Map<KeyPlace, Place | undefined> {
    const escapes = new Map<KeyPlace, Place | undefined>();
    for (const file of this.#users()) {
      // A test hands the settings on only to replace them.
      if (this.#registry.hasMark(file, "test")) continue;
      for (const object of this.#objectsIn(file)) {
        // What `forRoot` gives back is a module, not the settings.
        const escape = object.parse?.isInjected ? undefined : object.escape;
        if (!escape && !object.parse) continue;
        for (const { place } of this.#sourcesOf(file, object).flatMap(({ fields }) => fields)) {
          escapes.set(place, escapes.get(place) ?? (escape && { ...escape, file }));
        }
      }
    }
    return escapes;
  }
}

function useAt(
  file: string,
  { isCall, ...lookup }: Lookup,
  key: string,
  isParsed = true,
): KeyPlace {
  return {
    ...lookup,
    key,
    file,
    role: "read",
    via: isCall ? "get()" : "parsed env",
    ...(isParsed && { parsed: true }),
    ...(key !== lookup.key && { through: lookup.key }),
  };
}
