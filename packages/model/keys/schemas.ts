// The fields of the schemas that the environment is parsed with, joined across files.
import type { Parse, Rejection, Schema, SchemaField } from "#languages/facts/schemas";
import type { KeyPlace } from "#sources/facts";
import { remember } from "#support/collections";
import type { SymbolFinder } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { constantNamedBy } from "./constants.js";
import type { Share } from "./types.js";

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

export function declaresFields(registry: Registry, file: string): boolean {
  const { settings = [], schemas = [] } =
    (registry.hasMark(file, "env") && registry.facts(file).script) || {};
  return settings.some(({ parse }) => parse?.isForEnv) || schemas.some(({ isForEnv }) => isForEnv);
}

/** It outlasts edits to other scripts, so it keeps no registry. */
export class Schemas {
  /** The scripts that parse the environment, or have a schema that is named for it. */
  readonly homes: readonly string[];
  readonly checked: CheckedField[] = [];
  /** The fields, and the constants that name some. */
  readonly share: Share = { places: [], constants: [], families: [], unseenReads: [] };
  readonly keys = new Set<string>();
  /** Of the fields that go by a path, as convict's do. */
  readonly keysWithPaths = new Set<string>();
  /** What Nest's `ConfigService` hands out. */
  readonly injected: ParsedObject = { fields: [], isOpen: true };
  readonly #declared = new Map<string, DeclaredField | undefined>();

  constructor(symbols: SymbolFinder) {
    const { registry } = symbols;
    this.homes = registry.filesMarked("env").filter((file) => declaresFields(registry, file));
    for (const file of this.homes) {
      const { settings = [], schemas = [] } = registry.facts(file).script ?? {};
      for (const { parse } of settings) if (parse?.isForEnv) this.#addParse(symbols, file, parse);
      for (const schema of schemas) if (schema.isForEnv) this.#expand(symbols, file, schema, true);
    }
  }

  /** What parsing with a schema gives, as far as its fields are keys. */
  resultOf(symbols: SymbolFinder, file: string, schema: Schema): ParsedObject {
    return this.#expand(symbols, file, schema, false);
  }

  #addParse(symbols: SymbolFinder, file: string, parse: Parse): void {
    const { fields } = this.#expand(symbols, file, parse, true);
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

  #expand(symbols: SymbolFinder, from: string, root: Schema, declares: boolean): ParsedObject {
    const parsed: ParsedObject = { fields: [], isOpen: false };
    const parts = new Map([[root, { file: from, isLoose: false }]]);
    for (const [schema, { file, isLoose: isOuterLoose }] of parts) {
      const isLoose = isOuterLoose || schema.isLoose === true;
      parsed.isOpen ||= schema.isOpen === true;
      for (const field of schema.fields) {
        const id = `${field.start} ${file}`;
        if (declares)
          remember(this.#declared, id, () => this.#addField(symbols, file, field, isLoose));
        const declared = this.#declared.get(id);
        if (declared) parsed.fields.push(declared);
      }
      for (const reference of schema.includes) {
        const found = symbols.find(file, reference, (symbol) => {
          const { schemas } = symbols.registry.facts(symbol.file).script ?? {};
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
    symbols: SymbolFinder,
    file: string,
    { key, path, ...rest }: SchemaField,
    isLoose: boolean,
  ): DeclaredField | undefined {
    const constant = typeof key === "string" ? undefined : constantNamedBy(symbols, file, key);
    const named =
      typeof key === "string" ? { key } : constant && { key: constant.key, through: constant.name };
    if (!named) return undefined;
    if (constant) this.share.constants.push(constant);
    // V8 adds properties to a spread copy slowly, and this runs for each field after a keystroke in one.
    const place: KeyPlace = Object.assign(rest, named, {
      file,
      role: "declare",
      via: "schema",
    } as const);
    if (isLoose && place.field) place.field = { ...place.field, needed: undefined };
    const declared = { place, path: path ?? place.key };
    this.share.places.push(place);
    this.keys.add(place.key);
    if (declared.path !== place.key) this.keysWithPaths.add(place.key);
    return declared;
  }
}
