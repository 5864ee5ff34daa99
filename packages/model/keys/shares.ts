// Turns one file's facts into places, following its constants and wrappers into other files.
import type { KeyArgument, KeyUse, StringDeclaration } from "#languages/facts/script";
import type { Span } from "#sources/facts";
import { remember } from "#support/collections";
import type { FileFacts } from "#tools/repository";
import type { SymbolFinder } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { asConstant, constantNamedBy } from "./constants.js";
import type { Schemas } from "./schemas.js";
import { type Share } from "./types.js";
import { CONFIG_SERVICE, type Wrappers } from "./wrappers.js";

/** What has to be known of all scripts before one's share is. */
export interface Declarations {
  symbols: SymbolFinder;
  schemas: Schemas;
  wrappers: Wrappers;
  isConstantName: (name: string) => boolean;
}

const plainShares = new WeakMap<FileFacts, Share>();

/** What is written out in a file. That is all, unless it is a script. */
export function plainShareOf(registry: Registry, file: string): Share {
  const facts = registry.facts(file);
  return remember(plainShares, facts, () => writtenIn(file, facts));
}

export function scriptShareOf(declarations: Declarations, file: string): Share {
  const { registry } = declarations.symbols;
  const facts = registry.facts(file);
  const { strings = [], uses = [], unseenReads = [], keyArguments = [] } = facts.script ?? {};
  const collector = new ShareCollector(declarations, file, writtenIn(file, facts));
  for (const declared of strings) collector.addString(declared);
  for (const use of uses) collector.addUse(use);
  for (const { from, ...read } of unseenReads) {
    const isOurs = from !== undefined && registry.resolve(file, from) !== undefined;
    if (!isOurs) collector.share.unseenReads.push({ ...read, file });
  }
  for (const argument of keyArguments) collector.addArgument(argument);
  return collector.share;
}

function writtenIn(file: string, { sites, families }: FileFacts): Share {
  return {
    places: sites.map((site) => ({ ...site, file })),
    constants: [],
    families: families.map((pattern) => ({ pattern, file })),
    unseenReads: [],
  };
}

class ShareCollector {
  constructor(
    private readonly declarations: Declarations,
    private readonly file: string,
    readonly share: Share,
  ) {}

  addString(declared: StringDeclaration): void {
    const { name, key } = declared;
    const last = name.slice(name.lastIndexOf(".") + 1).replace(/^#/, "");
    // `Code.MISSING_ENV = "MISSING_ENV"` names an error, not a key.
    if (this.declarations.isConstantName(last) && (last === name || last !== key))
      this.share.constants.push(asConstant(this.file, declared));
  }

  addUse({ reference, ...access }: KeyUse): void {
    const { file, share } = this;
    const constant = constantNamedBy(this.declarations.symbols, file, reference);
    if (constant) {
      share.constants.push(constant);
      share.places.push({ ...access, key: constant.key, through: constant.name, file });
    } else if (access.role === "read") this.#addComputed(access);
  }

  addArgument(argument: KeyArgument): void {
    const { file, share } = this;
    const { wrappers, schemas } = this.declarations;
    const effect = wrappers.effectOf(file, argument.callee, argument.slot);
    if (!effect) return;
    const { callee, value, whenUnset, onError, start, end, line } = argument;
    const { role } = effect;
    const isInjected =
      callee.reference?.from === CONFIG_SERVICE.from &&
      schemas.injected.fields.some(({ place }) => place.key === value);
    const access = {
      start,
      end,
      line,
      ...(role === "read" && whenUnset),
      ...(effect.throws && onError),
      ...(isInjected && { parsed: true as const }),
      role,
      via: `${callee.text ?? callee.name}()`,
    };
    if (typeof value !== "string") this.addUse({ ...access, reference: value });
    else if (!value.includes("*")) share.places.push({ ...access, key: value, file });
    else if (role === "set") return;
    else if (value === "*") this.#addComputed(access);
    else share.families.push({ pattern: value, file });
  }

  #addComputed({ start, end, line }: Span): void {
    this.share.unseenReads.push({ start, end, line, file: this.file, how: "computed" });
  }
}
