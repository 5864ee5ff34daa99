// Infers which functions read or set the key that they are given, through any number of layers.
import { isDeepStrictEqual } from "node:util";
import type { Callee, Slot, Wrapper } from "#languages/facts/script";
import { append } from "#support/collections";
import type { SymbolFinder } from "../modules/symbols.js";
import { lastName, UserSearch } from "./search.js";

type Role = "read" | "set";

/** What a call does with a key. */
interface Effect {
  role: Role;
  /** It throws if the key is unset. */
  throws?: boolean;
}

interface Parameter extends Effect {
  slot: Slot;
}

export const CONFIG_SERVICE = {
  from: "@nestjs/config",
  name: "ConfigService",
  methods: ["get", "getOrThrow"],
};

export class Wrappers {
  readonly #search: UserSearch;
  readonly #symbols: SymbolFinder;
  readonly #byDeclaration = new Map<string, Parameter[]>();
  /** Methods that are named for the environment, which are known on any receiver. */
  readonly #byMethod = new Map<string, Parameter[]>();
  readonly #configured = new Map<string, Role>();

  constructor(symbols: SymbolFinder, files: Iterable<string>) {
    const { registry } = symbols;
    this.#symbols = symbols;
    this.#search = new UserSearch(registry, files);
    const { readers, writers } = registry.config.keys;
    for (const name of readers) this.#configured.set(name, "read");
    for (const name of writers) this.#configured.set(name, "set");
    for (const name of this.#configured.keys()) this.#search.addDeclaration(name);
    for (const name of CONFIG_SERVICE.methods) this.#search.names.add(name);
    this.#search.addUsers(CONFIG_SERVICE.name);
    this.#search.run((file, { wrappers }) =>
      wrappers.map((wrapper) => () => this.#learn(file, wrapper)),
    );
  }

  /** The scripts that had to be parsed: those that were given, and all that may call a wrapper. */
  get files(): ReadonlySet<string> {
    return this.#search.files;
  }

  /** Whether both know the same wrappers by the same names. */
  equals(other: Wrappers): boolean {
    const [own, theirs] = [this, other].map((it) => [it.#byDeclaration, it.#search.names]);
    return isDeepStrictEqual(own, theirs);
  }

  /** What a call does with the key in this slot, if its function is a wrapper. */
  effectOf(file: string, callee: Callee, slot: Slot): Effect | undefined {
    const written = callee.text ?? callee.name;
    for (const [name, role] of this.#configured) {
      const isNamed = name === callee.name || `.${written}`.endsWith(`.${name}`);
      if (isNamed && slot.index === 0) return { role };
    }
    // No other call is worth resolving.
    if (!this.#search.names.has(callee.name)) return undefined;
    const { reference } = callee;
    if (reference?.from === CONFIG_SERVICE.from)
      return slot.index === 0 ? { role: "read", throws: callee.name === "getOrThrow" } : undefined;
    const declared =
      reference &&
      this.#symbols.find(file, reference, (symbol) =>
        this.#byDeclaration.get(`${symbol.file}#${symbol.name}`),
      );
    const parameters =
      declared ?? (callee.text || !reference ? this.#byMethod.get(callee.name) : undefined);
    const roles = (parameters ?? []).filter((parameter) => fits(slot, parameter.slot));
    // One that sets a key often reads it first, only to put it back.
    return (
      roles.find(({ role }) => role === "set") ?? roles.find(({ throws }) => throws) ?? roles[0]
    );
  }

  #learn(file: string, { name, slot, reaches, throws }: Wrapper): boolean {
    const inner =
      typeof reaches === "string"
        ? { role: reaches, throws }
        : this.effectOf(file, reaches.callee, reaches.slot);
    if (!inner) return false;
    const { role } = inner;
    const last = lastName(name);
    append(this.#byDeclaration, `${file}#${name}`, { slot, role, throws: throws && inner.throws });
    if (name.includes(".") && /env/i.test(last)) append(this.#byMethod, last, { slot, role });
    this.#search.addDeclaration(name, file);
    return true;
  }
}

function fits(argument: Slot, parameter: Slot): boolean {
  const isPlace = parameter.rest
    ? argument.index >= parameter.index
    : argument.index === parameter.index;
  return isPlace && argument.property === parameter.property;
}
