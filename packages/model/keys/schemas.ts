// The fields of the schemas that the environment is parsed with, joined across files.
import type { Parse, Rejection, Schema, SchemaField } from "#languages/facts/schemas";
import type { Reference } from "#languages/facts/script";
import type { KeyPlace } from "#sources/facts";
import { remember } from "#support/collections";
import { findSymbol } from "../modules/symbols.js";
import type { Registry } from "../registry.js";

/** The key that a constant names, and the constant's name. */
type KeyFinder = (
  file: string,
  reference: Reference,
) => Pick<KeyPlace, "key" | "through"> | undefined;

export interface DeclaredField {
  place: KeyPlace;
  /** Its name in the parsed object. */
  path: string;
}

/** What one parse gives. */
export interface ParsedObject {
  fields: DeclaredField[];
  /** It may have properties that are none of its fields. */
  isOpen: boolean;
}

/** A field without whose key a parse, in `file`, stops the program. */
export interface CheckedField {
  place: KeyPlace;
  file: string;
  failure: Rejection;
}

export class Schemas {
  readonly checked: CheckedField[] = [];
  readonly fields: DeclaredField[] = [];
  /** What Nest's `ConfigService` hands out. */
  readonly injected: ParsedObject = { fields: [], isOpen: true };
  readonly #registry: Registry;
  readonly #keyOf: KeyFinder;
  readonly #declared = new Map<string, DeclaredField | undefined>();

  constructor(registry: Registry, keyOf: KeyFinder) {
    this.#registry = registry;
    this.#keyOf = keyOf;
    for (const file of registry.filesMarked("env")) {
      const { settings = [], schemas = [] } = registry.facts(file).script ?? {};
      for (const { parse } of settings) if (parse?.isForEnv) this.#addParse(file, parse);
      for (const schema of schemas) if (schema.isForEnv) this.#expand(file, schema, true);
    }
  }

  /** What parsing with a schema gives, as far as its fields are keys. */
  resultOf(file: string, schema: Schema): ParsedObject {
    return this.#expand(file, schema, false);
  }

  #addParse(file: string, parse: Parse): void {
    const { fields } = this.#expand(file, parse, true);
    for (const { place } of fields) {
      if (place.field && parse.remapped?.includes(place.key))
        place.field = { ...place.field, isRemapped: true };
      const { failure } = parse;
      const isNeeded = place.field?.needed && !place.field.isRemapped;
      if (failure && isNeeded && !failure.filled.includes(place.key))
        this.checked.push({ place, file, failure });
    }
    if (parse.isInjected) this.injected.fields.push(...fields);
  }

  #expand(from: string, root: Schema, declares: boolean): ParsedObject {
    const parsed: ParsedObject = { fields: [], isOpen: false };
    const parts = new Map([[root, { file: from, isLoose: false }]]);
    for (const [schema, { file, isLoose: isOuterLoose }] of parts) {
      const isLoose = isOuterLoose || schema.isLoose === true;
      parsed.isOpen ||= schema.isOpen === true;
      for (const field of schema.fields) {
        const id = `${field.start} ${file}`;
        if (declares) remember(this.#declared, id, () => this.#addField(file, field, isLoose));
        const declared = this.#declared.get(id);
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
  ): DeclaredField | undefined {
    const named = typeof key === "string" ? { key } : this.#keyOf(file, key);
    if (!named) return undefined;
    // V8 adds properties to a spread copy slowly, and this runs for each field after each keystroke.
    const place: KeyPlace = Object.assign(rest, named, {
      file,
      role: "declare",
      via: "schema",
    } as const);
    if (isLoose && place.field) place.field = { ...place.field, needed: undefined };
    const declared = { place, path: path ?? place.key };
    this.fields.push(declared);
    return declared;
  }
}
