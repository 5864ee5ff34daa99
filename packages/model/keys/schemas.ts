// Joins schemas, the calls that parse with them and the users of what those give, across files.
import type {
  Lookup,
  Schema,
  SchemaField,
  SettingsObject,
} from "#languages/javascript/schemas/types";
import type { Reference } from "#languages/javascript/types";
import type { KeyPlace, Place } from "#sources/facts";
import { isKeyShaped } from "#sources/key-names";
import { append, remember } from "#support/collections";
import { findSymbol } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { UserSearch } from "./search.js";

/** The key that a constant names, and the constant's name. */
type KeyFinder = (
  file: string,
  reference: Reference,
) => Pick<KeyPlace, "key" | "through"> | undefined;

interface Declared {
  place: KeyPlace;
  /** Its name in the parsed object. */
  path: string;
}

/** What one parse gives. */
interface Parsed {
  fields: Declared[];
  /** It may have properties that are none of its fields. */
  isOpen: boolean;
}

const NEST = "@nestjs/config";
export const INJECTED = "ConfigService";

export class Schemas {
  readonly fields: KeyPlace[] = [];
  /** For each field that may be used unseen, where that becomes possible. */
  readonly escapes = new Map<KeyPlace, Place>();
  readonly #registry: Registry;
  readonly #keyOf: KeyFinder;
  readonly #search: UserSearch;
  readonly #declared = new Map<string, Declared | undefined>();
  readonly #byName = new Map<string, Parsed[]>();
  readonly #injected: Parsed[] = [];
  readonly #parsedFields = new Set<KeyPlace>();
  readonly #uses = new Map<string, KeyPlace>();

  constructor(registry: Registry, files: readonly string[], keyOf: KeyFinder) {
    this.#registry = registry;
    this.#keyOf = keyOf;
    this.#search = new UserSearch(registry, files);
    for (const file of files) this.#declare(file);
    if (this.fields.length === 0) return;
    const keys = new Set(this.fields.map(({ key }) => key));
    for (const key of keys) this.#addFilesWith(key);
    const others = new Map<SettingsObject, string>();
    this.#search.run((file, { settings = [] }) =>
      settings.map((object) => () => {
        const sources = this.#sourcesOf(file, object);
        if (sources.length === 0) others.set(object, file);
        else others.delete(object);
        for (const parsed of sources) this.#follow(file, object, parsed, keys);
        return sources.length > 0;
      }),
    );
    for (const [object, file] of others) {
      if (!this.#mayBeParsed(file, object)) continue;
      for (const lookup of object.lookups) if (keys.has(lookup.key)) this.#use(file, lookup);
    }
    // Nothing is known of what becomes of a schema that is not seen to be used.
    for (const field of this.fields)
      if (!this.#parsedFields.has(field)) this.escapes.set(field, field);
  }

  get uses(): KeyPlace[] {
    return [...this.#uses.values()];
  }

  #declare(file: string): void {
    const { settings = [], schemas = [] } = this.#registry.facts(file).script ?? {};
    for (const { parse } of settings) {
      if (!parse?.isForEnv) continue;
      const parsed = this.#expand(file, parse, true);
      for (const { place } of parsed.fields) {
        if (place.field && parse.remapped?.includes(place.key))
          place.field = { ...place.field, isRemapped: true };
      }
      if (!parse.isInjected || parsed.fields.length === 0) continue;
      this.#injected.push(parsed);
      this.#search.addUsers(INJECTED);
    }
    for (const schema of schemas) if (schema.isForEnv) this.#expand(file, schema, true);
  }

  /** A schema's fields, with those that it includes. Without `declares`, only those known as keys. */
  #expand(from: string, root: Schema, declares: boolean): Parsed {
    const parsed: Parsed = { fields: [], isOpen: false };
    const parts = new Map([[root, { file: from, isLoose: false }]]);
    for (const [schema, { file, isLoose: isOuterLoose }] of parts) {
      const isLoose = isOuterLoose || schema.isLoose === true;
      if (declares) this.#search.files.add(file);
      parsed.isOpen ||= schema.isOpen === true;
      for (const field of schema.fields) {
        const id = `${field.start} ${file}`;
        const declared = declares
          ? remember(this.#declared, id, () => this.#addField(file, field, isLoose))
          : this.#declared.get(id);
        if (declared) parsed.fields.push(declared);
      }
      for (const reference of schema.includes) {
        const found = findSymbol(this.#registry, file, reference, (symbol) => {
          const { schemas } = this.#registry.facts(symbol.file).script ?? {};
          const part = schemas?.find(({ name }) => name === symbol.name);
          return part && { part, file: symbol.file };
        });
        if (!found) parsed.isOpen = true;
        else if (!parts.has(found.part)) parts.set(found.part, { file: found.file, isLoose });
      }
    }
    return parsed;
  }

  #addField(
    file: string,
    { key, path, ...rest }: SchemaField,
    isLoose: boolean,
  ): Declared | undefined {
    const named = typeof key === "string" ? { key } : this.#keyOf(file, key);
    if (!named) return undefined;
    const place: KeyPlace = { ...rest, ...named, file, role: "declare", via: "schema" };
    if (isLoose && place.field) place.field = { ...place.field, needed: undefined };
    this.fields.push(place);
    return { place, path: path ?? place.key };
  }

  /** An object that is handed in, as by an injector, has no import to find its users by. */
  #addFilesWith(key: string): void {
    const registry = this.#registry;
    for (const file of key.includes("_")
      ? registry.filesWithWord(key)
      : registry.filesNaming(key)) {
      if (registry.hasMark(file, "script")) this.#search.files.add(file);
    }
  }

  #sourcesOf(file: string, { parse, reference }: SettingsObject): Parsed[] {
    if (parse) {
      const parsed = this.#expand(file, parse, false);
      return parsed.fields.length > 0 ? [parsed] : [];
    }
    if (reference?.from === NEST) return reference.path[0] === INJECTED ? this.#injected : [];
    const name = reference?.path.at(-1) ?? "default";
    if (!reference || !(name === "default" || this.#search.names.has(name))) return [];
    const found = findSymbol(this.#registry, file, reference, (symbol) =>
      // `export default result.data` is known by the name `result`.
      this.#byName.get(`${symbol.file}#${symbol.name.replace(/\.(?:data|value|output)$/, "")}`),
    );
    return found ?? [];
  }

  #follow(file: string, object: SettingsObject, source: Parsed, keys: ReadonlySet<string>): void {
    const parsed = object.isOpen ? { ...source, isOpen: true } : source;
    const isNest = object.reference?.from === NEST;
    // What `forRoot` gives back is a module, not the settings.
    const isModule = object.parse?.isInjected === true;
    // A test hands the settings on only to replace them.
    const escape = isModule || this.#registry.hasMark(file, "test") ? undefined : object.escape;
    for (const { place } of parsed.fields) {
      this.#parsedFields.add(place);
      if (escape && !this.escapes.has(place)) this.escapes.set(place, { ...escape, file });
    }
    for (const name of object.names) {
      append(this.#byName, `${file}#${name}`, parsed);
      this.#search.addDeclaration(name, file);
    }
    for (const lookup of object.lookups) {
      const { key, isCall } = lookup;
      const fields = parsed.fields.filter(({ path }) => path === key || path.startsWith(`${key}.`));
      for (const { place } of fields)
        this.#use(file, lookup, { key: place.key, ...(isNest && { via: INJECTED }) });
      if (fields.length > 0 || !isKeyShaped(key) || isNest) continue;
      // A key that its schema lacks is undefined here, whatever the environment holds.
      if (keys.has(key) || (!parsed.isOpen && !isCall)) this.#use(file, lookup);
      // AdonisJS's `get` falls back on the environment itself.
      else if (isCall && !parsed.isOpen) this.#use(file, lookup, { parsed: undefined });
    }
  }

  /** Whether an object of unknown origin is named like settings. */
  #mayBeParsed(file: string, { isNamedSo, reference }: SettingsObject): boolean {
    if (!isNamedSo || !reference) return isNamedSo === true;
    if (reference.from === NEST) return false;
    // What a function or a type of the project's stands for is not known, but its objects are.
    const isPlainObject = findSymbol(this.#registry, file, reference, (symbol) =>
      this.#registry.facts(symbol.file).script?.objects?.find((name) => name === symbol.name),
    );
    return isPlainObject === undefined;
  }

  #use(file: string, { isCall, ...lookup }: Lookup, differences: Partial<KeyPlace> = {}): void {
    const via = isCall ? "get()" : "parsed env";
    const use: KeyPlace = { ...lookup, file, role: "read", via, parsed: true, ...differences };
    if (use.key !== lookup.key) use.through = lookup.key;
    this.#uses.set(`${use.key} ${use.start} ${file}`, use);
  }
}
