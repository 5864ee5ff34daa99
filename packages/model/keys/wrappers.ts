// Infers which functions read or set the key that they are given, through any number of layers.
import type { Callee, ScriptFacts, Slot, Wrapper } from "#languages/javascript/types";
import { append, remember } from "#support/collections";
import { findSymbol } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { moduleHint } from "../registry/outline.js";

type Role = "read" | "set";

interface Parameter {
  slot: Slot;
  role: Role;
}

/** An export or an alias under another name. */
interface Rename {
  from: string;
  to: string;
}

const renameTable = new WeakMap<ScriptFacts, Rename[]>();

const CONFIG_SERVICE = { from: "@nestjs/config", methods: ["get", "getOrThrow"] };

export class Wrappers {
  /** The scripts that had to be parsed: those that were given, and all that may call a wrapper. */
  readonly files: Set<string>;
  readonly #registry: Registry;
  readonly #byDeclaration = new Map<string, Parameter[]>();
  /** Methods that are named for the environment, which are known on any receiver. */
  readonly #byMethod = new Map<string, Parameter[]>();
  readonly #configured = new Map<string, Role>();
  /** Every name that a wrapper goes by. No other call is worth resolving. */
  readonly #names = new Set<string>(CONFIG_SERVICE.methods);

  constructor(registry: Registry, files: Iterable<string>) {
    this.#registry = registry;
    this.files = new Set(files);
    const { readers, writers } = registry.config.keys;
    for (const name of readers) this.#configured.set(name, "read");
    for (const name of writers) this.#configured.set(name, "set");
    for (const name of this.#configured.keys()) this.#addName(lastName(name));
    for (const file of registry.filesNaming("ConfigService")) this.files.add(file);
    this.#infer();
  }

  /** What a call does with the key in this slot, if its function is a wrapper. */
  roleOf(file: string, callee: Callee, slot: Slot): Role | undefined {
    const written = callee.text ?? callee.name;
    for (const [name, role] of this.#configured) {
      const isNamed = name === callee.name || `.${written}`.endsWith(`.${name}`);
      if (isNamed && slot.index === 0) return role;
    }
    if (!this.#names.has(callee.name)) return undefined;
    const { reference } = callee;
    if (reference?.from === CONFIG_SERVICE.from) return slot.index === 0 ? "read" : undefined;
    const declared =
      reference &&
      findSymbol(this.#registry, file, reference, (symbol) =>
        this.#byDeclaration.get(`${symbol.file}#${symbol.name}`),
      );
    const parameters =
      declared ?? (callee.text || !reference ? this.#byMethod.get(callee.name) : undefined);
    const roles = (parameters ?? []).filter((parameter) => fits(slot, parameter.slot));
    // One that sets a key often reads it first, only to put it back.
    return roles.find(({ role }) => role === "set")?.role ?? roles[0]?.role;
  }

  #infer(): void {
    let waiting: { file: string; wrapper: Wrapper }[] = [];
    const renames: (Rename & { file: string })[] = [];
    // A set's iterator also yields what is added later, as long as it has not ended.
    const unvisited = this.files.values();
    let visited = 0;
    for (let progress = ""; progress !== this.#progress(waiting.length);) {
      progress = this.#progress(waiting.length);
      for (; visited < this.files.size; visited++) {
        const { value: file = "" } = unvisited.next();
        const script = this.#registry.facts(file).script;
        if (!script) continue;
        for (const wrapper of script.wrappers) waiting.push({ file, wrapper });
        for (const { from, to } of renamesIn(script)) renames.push({ file, from, to });
      }
      for (const { file, from, to } of renames) if (this.#names.has(from)) this.#addName(to, file);
      waiting = waiting.filter(({ file, wrapper }) => !this.#learn(file, wrapper));
    }
  }

  /** Stays the same only when a round has learnt nothing. */
  #progress(waiting: number): string {
    return `${waiting} ${this.files.size} ${this.#names.size}`;
  }

  #learn(file: string, { name, slot, reaches }: Wrapper): boolean {
    const role =
      typeof reaches === "string" ? reaches : this.roleOf(file, reaches.callee, reaches.slot);
    if (!role) return false;
    const last = lastName(name);
    append(this.#byDeclaration, `${file}#${name}`, { slot, role });
    if (name.includes(".") && /env/i.test(last)) append(this.#byMethod, last, { slot, role });
    if (name.includes("@")) this.#names.add(last);
    else this.#addName(last, file);
    // A method's callers import its owner.
    const [owner = ""] = name.split(".");
    if (owner !== name) this.#addCallers(owner, file);
    return true;
  }

  #addName(name: string, file?: string): void {
    this.#names.add(name);
    this.#addCallers(name, file);
  }

  #addCallers(name: string, file?: string): void {
    const hint = name === "default" && file !== undefined ? moduleHint(file) : name;
    for (const caller of this.#registry.filesNaming(hint)) this.files.add(caller);
  }
}

function renamesIn(script: ScriptFacts): Rename[] {
  return remember(renameTable, script, () =>
    [...script.exports, ...script.aliases].flatMap(({ name, to }) => {
      const from = to.path.at(-1) ?? "";
      return name === from || from === "default" ? [] : [{ from, to: lastName(name) }];
    }),
  );
}

function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1).replace(/@.*/, "");
}

function fits(argument: Slot, parameter: Slot): boolean {
  const isPlace = parameter.rest
    ? argument.index >= parameter.index
    : argument.index === parameter.index;
  return isPlace && argument.property === parameter.property;
}
