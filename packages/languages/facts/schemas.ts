import type { KeySite, Span, Throws } from "#sources/facts";
import type { NamedKey, Reference } from "./names.js";

export interface SchemaField extends Span, Pick<KeySite, "optional" | "default" | "field"> {
  key: string | Reference;
  /** Its name in the parsed object, if that is not the key: convict's `smtp.password`. */
  path?: string;
}

/** An object schema, a class of fields, or a function that checks its argument against one. */
export interface Schema {
  fields: SchemaField[];
  /** The parts that it takes from other files. */
  includes: Reference[];
  /** Fields may be left out, as by `partial` or a union, so none is known to be needed. */
  isLoose?: true;
  /** What it gives back may have properties that are none of its fields. */
  isOpen?: true;
}

/** A module-level schema. It declares keys once the environment is parsed with it. */
export interface NamedSchema extends Schema {
  name: string;
  /** Its name, such as `envSchema`, says that it is the environment's. */
  isForEnv?: true;
}

/** A call that checks something against a schema. */
export interface Parse extends Schema {
  /** That something is the environment. */
  isForEnv?: true;
  /** Nest's `ConfigService` hands the result out. */
  isInjected?: true;
  /** The fields that a runtime map fills from something other than the key of their name. */
  remapped?: string[];
  /** Absent unless a missing key is seen to stop the program. */
  failure?: Rejection;
}

export interface Rejection extends Throws {
  /** Keys that turn the check off. */
  unless: string[];
  /** The fields that have a value from elsewhere. */
  filled: string[];
}

export interface Lookup extends NamedKey {
  /** It is asked for by a call, such as `env.get("KEY")`. */
  isCall?: true;
}

/** What one script does with an object that holds parsed settings, or may. */
export interface SettingsObject {
  /** It is made here, is imported, or with neither, is handed in as something like `env`. */
  parse?: Parse;
  reference?: Reference;
  /** It goes by a name such as `env` or `config` here. */
  isNamedSo?: true;
  /** The module-level names that hold it or give it back. */
  names: string[];
  lookups: Lookup[];
  /** Where it goes on to something that is not followed. */
  escape?: Span;
  /** It is merged with other properties. */
  isOpen?: true;
}
