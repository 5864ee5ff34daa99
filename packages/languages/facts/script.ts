import type { KeySite, Span, Throws } from "#sources/facts";
import type { Offsets } from "#support/offsets";
import type { GateFacts } from "./gates.js";
import type { NamedKey, Reference } from "./names.js";
import type { NamedSchema, SettingsObject } from "./schemas.js";

export type { NamedKey, Reference };

export interface Import {
  specifier: string;
  /** Erased when compiled. */
  typeOnly?: true;
  /** `import()`, or a `require` inside a function: not loaded with the module. */
  deferred?: true;
  /** It takes no name from the module. */
  isBare?: true;
  /** The module can load without it: it is conditional, deferred, or used only for types. */
  isUnsure?: true;
}

/** A name that stands for another. */
export interface Link {
  name: string;
  to: Reference;
  /** It only takes the other's members, by `extends` or by a spread. */
  inherits?: true;
}

export interface ModuleFacts {
  imports: Import[];
  exports: Link[];
  /** The specifiers of `export * from`. */
  stars: string[];
  /** `const a = b.c`, `const a = new B()` and `class A extends B`, by dotted name. */
  aliases: Link[];
  /** It exports through `exports` or `module.exports`. */
  commonJs?: true;
}

/** A module-level string with a key-shaped value. Its name or its use makes it a constant. */
export interface StringDeclaration extends NamedKey {
  /** Dotted: `Names.logLevel`. */
  name: string;
  /** Other modules cannot name it even if its owner is exported: an instance's or a private field. */
  hidden?: true;
}

/** What is done with a key, whichever key it is. */
export type Access = Omit<KeySite, keyof Span | "key">;

/** A key that is read or set through a name, which may be a constant. */
export interface KeyUse extends Span, Access {
  reference: Reference;
}

/** Where a function takes a key: an argument, or a property of one. */
export interface Slot {
  index: number;
  property?: string;
  /** It is a rest parameter, so every later argument is a key too. */
  rest?: true;
}

/** A function whose parameter reaches an env access, or another function that may be a wrapper. */
export interface Wrapper {
  name: string;
  slot: Slot;
  reaches: "read" | "set" | { callee: Callee; slot: Slot };
  /** It throws without the key; or, through another function, it does if that one does. */
  throws?: true;
}

export interface Callee {
  /** The last name at the call, or the imported name if it is renamed. */
  name: string;
  /** As written, if it is a chain of names: `config.get`. */
  text?: string;
  reference?: Reference;
}

/** An argument that is a key if its function proves to be a wrapper. */
export interface KeyArgument extends Span {
  callee: Callee;
  slot: Slot;
  /** A key, a name for one, or a family's pattern: `*` if nothing is known of it. */
  value: string | Reference;
  /** What the caller does if the call gives nothing. */
  whenUnset?: Pick<Access, "optional" | "default"> & Throws;
  /** What an error in the call is sure to stop, if anything. */
  onError?: Throws;
}

/** A key-shaped string or property name that is not, by itself, an env access. */
export interface KeyLiteral extends NamedKey {
  kind: "string" | "property" | "type";
  /** It is looked up in something called `env`, which may be the environment handed in. */
  lookup?: true;
  group?: number;
}

/** A place that may read any key. */
export interface UnseenRead extends Span {
  how: "proxy" | "loop" | "computed" | "loader";
  /** What a loader is imported from. The project's own code is no loader. */
  from?: string;
}

/**
 * Text as far as the source fixes it. What is written there may be a secret, so it is given by its
 * place. `dir` and `file` are the script's own, `*` is unknown, and any other string is itself.
 */
export type FixedText = (Offsets | string)[];

/** A call, or an import, that loads env files. */
export interface EnvFileLoad<Text = FixedText> extends Span {
  /** The first file that has a key gives its value. */
  paths: Text[];
  /** It replaces values that the environment already has. */
  overrides?: true;
  /** Only keys that start with one of these are loaded. */
  prefixes?: Text[];
  /** The keys are given to the caller, and are not put into the environment. */
  returned?: true;
  conditional?: true;
  /** A framework looks for it in every project, so nothing says that there is one. */
  isHabit?: true;
}

/** A child process or a worker. */
export interface ChildStart<Text = FixedText> extends Span {
  words: Text[];
  /** Its one word is a line for a shell. */
  isShell?: true;
  cwd?: Text;
  /** The `group` of each env object that it is given. */
  groups: number[];
  /** It gets the environment of the script that starts it. */
  inherits: boolean;
  /** It may get keys from something that is not followed. */
  isOpen?: true;
}

export interface ScriptFacts extends ModuleFacts {
  strings: StringDeclaration[];
  uses: KeyUse[];
  wrappers: Wrapper[];
  keyArguments: KeyArgument[];
  literals: KeyLiteral[];
  /** The names that stand in a chain such as `settings.NEW_NAME ?? process.env.OLD_NAME`. */
  fallbacks?: string[];
  schemas?: NamedSchema[];
  settings?: SettingsObject[];
  /** The module-level names that are plain objects or enums, if they are named like settings. */
  objects?: string[];
  unseenReads?: UnseenRead[];
  envFiles?: EnvFileLoad[];
  children?: ChildStart[];
  /** The specifiers of `import()` and `require()` that are not plain strings. */
  computedImports?: FixedText[];
  /** The imported functions that it calls as it loads. */
  loadCalls?: Reference[];
  /** It puts keys into the environment without naming them. */
  setsAnyKey?: true;
  /** `"use client"` or `"use server"`. */
  side?: "client" | "server";
  gates?: GateFacts;
}
