// Turns each file's facts into places, following constants, wrappers and schemas across files.
import type {
  KeyUse,
  Reference,
  ScriptFacts,
  StringDeclaration,
  UnseenRead,
} from "#languages/facts/script";
import type { KeyPlace, Place, Span } from "#sources/facts";
import { remember } from "#support/collections";
import { nameMatcher } from "#support/globs";
import type { FileFacts } from "#tools/repository";
import { findSymbol } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { FieldUses } from "./field-uses.js";
import { Schemas } from "./schemas.js";
import { CONFIG_SERVICE, Wrappers } from "./wrappers.js";

/** A module-level string that names an env key. The span is that of its value. */
export interface Constant extends KeyPlace {
  /** Dotted: `Names.logLevel`. */
  name: string;
  /** No other module can name it, even if its owner is exported. */
  hidden: boolean;
}

/** Computed keys that a file reads, with `*` for the unknown parts. */
export interface Family {
  pattern: string;
  file: string;
}

/** A place that may read any key. */
export type UnseenPlace = Place & Pick<UnseenRead, "how">;

export interface Collected {
  unseenReads: UnseenPlace[];
  fieldUses: FieldUses;
  schemas: Schemas;
  places: KeyPlace[];
  constants: Constant[];
  families: Family[];
}

const directPlaces = new WeakMap<FileFacts, KeyPlace[]>();

export function collectKeys(registry: Registry): Collected {
  const { saved, unsavedFiles } = registry;
  const isScript = (file: string): boolean =>
    [registry, saved].some((it) => it.hasMark(file, "script"));
  // Typing in any other file changes nothing that scripts do.
  const isAsSaved =
    registry.config === saved.config &&
    registry.files === saved.files &&
    !unsavedFiles.some(isScript);
  const inScripts = (isAsSaved ? saved : registry).memo(collectScripts);
  const formats = registry.filesMarked("format");
  const families = formats.flatMap((file) =>
    registry.facts(file).families.map((pattern) => ({ pattern, file })),
  );
  return {
    ...inScripts,
    places: [...formats.flatMap((file) => sitesOf(registry, file)), ...inScripts.places],
    families: [...families, ...inScripts.families],
  };
}

function collectScripts(registry: Registry): Collected {
  return new Collection(registry).collected;
}

function sitesOf(registry: Registry, file: string): KeyPlace[] {
  const facts = registry.facts(file);
  return remember(directPlaces, facts, () => facts.sites.map((site) => ({ ...site, file })));
}

class Collection {
  readonly collected: Collected;
  readonly #found: Omit<Collected, "fieldUses" | "schemas"> = {
    places: [],
    constants: [],
    families: [],
    unseenReads: [],
  };
  readonly #injected: ReadonlySet<string>;
  readonly #registry: Registry;
  readonly #seen = new Set<object>();
  readonly #isConstantName: (name: string) => boolean;

  constructor(registry: Registry) {
    this.#registry = registry;
    this.#isConstantName = nameMatcher(registry.config.keys.constantNames);
    const schemas = new Schemas(registry, (file, reference) => this.#keyThrough(file, reference));
    this.#injected = new Set(schemas.injected.fields.map(({ place }) => place.key));
    const wrappers = new Wrappers(registry, [
      ...registry.filesMarked("env"),
      ...registry.filesHolding(this.#isConstantName),
    ]);
    for (const file of wrappers.files) {
      const facts = registry.facts(file);
      for (const place of sitesOf(registry, file)) this.#found.places.push(place);
      for (const pattern of facts.families) this.#found.families.push({ pattern, file });
      if (facts.script) this.#addScript(file, facts.script, wrappers);
    }
    const fieldUses = new FieldUses(registry, schemas);
    const { places } = this.#found;
    const isNew = ({ file, start }: KeyPlace): boolean =>
      !places.some((place) => place.start === start && place.file === file);
    places.push(...schemas.fields.map(({ place }) => place), ...fieldUses.strays().filter(isNew));
    this.collected = { ...this.#found, fieldUses, schemas };
  }

  #addScript(file: string, script: ScriptFacts, wrappers: Wrappers): void {
    for (const declared of script.strings)
      if (this.#isNamedConstant(declared)) this.#addConstant(file, declared);
    for (const use of script.uses) this.#addUse(file, use);
    for (const { from, ...read } of script.unseenReads ?? []) {
      const isOurs = from !== undefined && this.#registry.resolve(file, from) !== undefined;
      if (!isOurs) this.#found.unseenReads.push({ ...read, file });
    }
    for (const { callee, slot, value, whenUnset, onError, ...span } of script.keyArguments) {
      const effect = wrappers.effectOf(file, callee, slot);
      if (!effect) continue;
      const { role } = effect;
      const isInjected =
        callee.reference?.from === CONFIG_SERVICE.from &&
        typeof value === "string" &&
        this.#injected.has(value);
      const access = {
        ...span,
        ...(role === "read" && whenUnset),
        ...(effect.throws && onError),
        ...(isInjected && { parsed: true as const }),
        role,
        via: `${callee.text ?? callee.name}()`,
      };
      if (typeof value !== "string") this.#addUse(file, { ...access, reference: value });
      else if (!value.includes("*")) this.#found.places.push({ ...access, key: value, file });
      else if (role === "set") continue;
      else if (value === "*") this.#addComputed(file, span);
      else this.#found.families.push({ pattern: value, file });
    }
  }

  #addComputed(file: string, { start, end, line }: Span): void {
    this.#found.unseenReads.push({ start, end, line, file, how: "computed" });
  }

  #isNamedConstant({ name, key }: StringDeclaration): boolean {
    const last = name.slice(name.lastIndexOf(".") + 1).replace(/^#/, "");
    // `Code.MISSING_ENV = "MISSING_ENV"` names an error, not a key.
    return this.#isConstantName(last) && (last === name || last !== key);
  }

  #addUse(file: string, { reference, ...access }: KeyUse): void {
    const named = this.#keyThrough(file, reference);
    if (named) this.#found.places.push({ ...access, ...named, file });
    else if (access.role === "read") this.#addComputed(file, access);
  }

  #keyThrough(file: string, reference: Reference): Pick<KeyPlace, "key" | "through"> | undefined {
    const found = findSymbol(this.#registry, file, reference, (symbol) => {
      const declared = this.#registry
        .facts(symbol.file)
        .script?.strings.find(({ name }) => name === symbol.name);
      return declared && { file: symbol.file, declared };
    });
    if (found) this.#addConstant(found.file, found.declared);
    return found && { key: found.declared.key, through: found.declared.name };
  }

  #addConstant(file: string, declared: StringDeclaration): void {
    if (this.#seen.has(declared)) return;
    this.#seen.add(declared);
    const constant: Constant = {
      ...declared,
      file,
      role: "declare",
      via: "constant",
      hidden: declared.hidden ?? false,
    };
    this.#found.constants.push(constant);
    this.#found.places.push(constant);
  }
}
