// The module-level strings that name env keys.
import type { Reference, StringDeclaration } from "#languages/facts/script";
import type { KeyPlace } from "#sources/facts";
import { remember } from "#support/collections";
import type { SymbolFinder } from "../modules/symbols.js";

/** The span is that of its value. */
export interface Constant extends KeyPlace {
  /** Dotted: `Names.logLevel`. */
  name: string;
  /** No other module can name it, even if its owner is exported. */
  hidden: boolean;
}

const constants = new WeakMap<StringDeclaration, Constant>();

/** It is one object, however many files use it. */
export function asConstant(file: string, declared: StringDeclaration): Constant {
  return remember(constants, declared, (): Constant => ({
    ...declared,
    file,
    role: "declare",
    via: "constant",
    hidden: declared.hidden ?? false,
  }));
}

/** The constant that a name in a key's place leads to. */
export function constantNamedBy(
  symbols: SymbolFinder,
  file: string,
  reference: Reference,
): Constant | undefined {
  return symbols.find(file, reference, (symbol) => {
    const { strings } = symbols.registry.facts(symbol.file).script ?? {};
    const declared = strings?.find(({ name }) => name === symbol.name);
    return declared && asConstant(symbol.file, declared);
  });
}
