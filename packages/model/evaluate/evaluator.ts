// Evaluates summarised expressions, across files, for one state of the environment.
import { type Expression, SKIPS_WHEN } from "#languages/facts/gates";
import type { Reference } from "#languages/facts/script";
import { textOf } from "#tools/texts";
import { keysOf } from "../keys/keys.js";
import { resolveSymbol } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { applyBinary, applyMethod, applyUnary, convert, literal } from "./operations.js";
import { parsedField } from "./schema-fields.js";
import {
  because,
  type CallScope,
  chosen,
  either,
  primitive,
  truthOf,
  unknown,
  UNKNOWN_VALUE,
  type Value,
} from "./values.js";

/** A variable's value, `undefined` if it is not set, or `null` if that is not known. */
export type LookUp = (key: string) => string | undefined | null;

type Of<Kind> = Extract<Expression, { kind: Kind }>;

const MAX_STEPS = 20_000;
const MAX_DEPTH = 150;
/** A wrapper with such a name gives the variable back as it is. */
const PLAIN_READER = /^(?:(?:get|read|optional|maybe)_?)?(?:env\w*)?$/i;

export class Evaluator {
  /** Where keys were read, as `file:offset` of the name. */
  readonly reads = new Set<string>();
  #steps = 0;
  #depth = 0;

  constructor(
    readonly registry: Registry,
    readonly lookUp: LookUp,
  ) {}

  evaluate(file: string, expression: Expression): Value {
    this.#steps = 0;
    return this.#value(expression, { file, parameters: new Map() });
  }

  #value(expression: Expression, scope: CallScope): Value {
    if (this.#steps++ > MAX_STEPS || this.#depth > MAX_DEPTH) return UNKNOWN_VALUE;
    this.#depth++;
    const value = this.#compute(expression, scope);
    this.#depth--;
    return value;
  }

  #compute(node: Expression, scope: CallScope): Value {
    const of = (part: Expression): Value => this.#value(part, scope);
    switch (node.kind) {
      case "unknown":
        return UNKNOWN_VALUE;
      case "constant":
        return primitive(node.value);
      case "string":
      case "number":
      case "regexp":
        return literal(node.kind, textOf(this.registry, scope.file).slice(node.start, node.end));
      case "environment":
      case "parsed":
        return { type: node.kind, causes: [] };
      case "tester":
        return { type: "tester", skips: node.skips, causes: [] };
      case "skips": {
        const tester = of(node.tester);
        return tester.type === "tester" ? primitive(tester.skips, tester) : unknown(tester);
      }
      case "global":
        return { type: "global", name: node.name, causes: [] };
      case "name":
        return this.#named(scope.file, node.name);
      case "import":
        return this.#imported(scope.file, node.reference);
      case "parameter":
        return scope.parameters.get(node.id) ?? UNKNOWN_VALUE;
      case "function":
        return { type: "function", source: node, scope, causes: [] };
      case "object":
        return { type: "object", source: node, scope, causes: [] };
      case "array":
        return { type: "array", items: node.items.map(of), causes: [] };
      case "call":
        return this.#call(node, scope);
      case "member":
        return this.#memberAt(node, scope);
      case "unary":
        return this.#unary(node.operator, of(node.operand));
      case "binary":
        return this.#binary(node.operator, of(node.left), of(node.right));
      case "choice": {
        const test = of(node.test);
        const truth = truthOf(test);
        if (truth === undefined) return either(test, of(node.whenTrue), of(node.whenFalse));
        const [taken, other] = (
          truth ? [node.whenTrue, node.whenFalse] : [node.whenFalse, node.whenTrue]
        ).map(of);
        return chosen(test, taken ?? UNKNOWN_VALUE, other ?? UNKNOWN_VALUE);
      }
      case "default": {
        const value = of(node.value);
        const isAbsent = value.type === "primitive" && value.value === undefined;
        return isAbsent ? because(of(node.otherwise), value) : value;
      }
    }
  }

  #named(file: string, name: string): Value {
    const definitions = this.registry.facts(file).script?.gates?.definitions;
    const definition = definitions?.find(([defined]) => defined === name)?.[1];
    return definition ? this.#value(definition, { file, parameters: new Map() }) : UNKNOWN_VALUE;
  }

  #imported(importer: string, reference: Reference): Value {
    const { from = "", path } = reference;
    const symbol = resolveSymbol(
      this.registry,
      importer,
      path.length > 0 ? reference : { from, path: ["default"] },
    );
    const [name = "", ...members] = symbol?.name.split(".") ?? [];
    const owner = symbol ? this.#named(symbol.file, name) : UNKNOWN_VALUE;
    if (path.length === 0 && owner.type !== "function") {
      return { type: "module", importer, from, causes: [] };
    }
    return members.reduce((value, member) => this.#member(value, member), owner);
  }

  #read(key: string): Value {
    const value = this.lookUp(key);
    return value === null
      ? { type: "unknown", causes: [key] }
      : { type: "primitive", value, causes: [key] };
  }

  #memberAt({ object, property, at }: Of<"member">, scope: CallScope): Value {
    const owner = this.#value(object, scope);
    const name = typeof property === "string" ? primitive(property) : this.#value(property, scope);
    if (owner.type === "environment") {
      // A quoted name's site starts after its quote.
      this.reads.add(`${scope.file}:${at}`).add(`${scope.file}:${at + 1}`);
    }
    return name.type === "primitive"
      ? because(this.#member(owner, String(name.value)), name)
      : unknown(owner, name);
  }

  #member(owner: Value, name: string): Value {
    if (name === SKIPS_WHEN) return skipsWhenOf(owner);
    const method: Value = { type: "method", receiver: owner, name, causes: owner.causes };
    switch (owner.type) {
      case "environment":
        return /^(?:get|has|hasOwnProperty)$/.test(name) ? method : this.#read(name);
      case "parsed":
        return /^[A-Z_]/.test(name)
          ? parsedField(this.registry, name, this.#read(name))
          : UNKNOWN_VALUE;
      case "module":
        return this.#imported(owner.importer, { from: owner.from, path: [name] });
      case "object":
        return because(this.#property(owner.source, owner.scope, name), owner);
      case "array":
        if (name === "length") return primitive(owner.items.length, owner);
        return /^\d+$/.test(name)
          ? because(owner.items[Number(name)] ?? UNKNOWN_VALUE, owner)
          : method;
      case "primitive":
        // As with `?.`. Without it the test file throws, which is no silent skip either.
        if ((owner.value ?? null) === null) return primitive(undefined, owner);
        return name === "length" ? primitive(String(owner.value).length, owner) : method;
      case "global":
        return /^(?:env|hasOwn|parse|parseInt|parseFloat|values)$/.test(name)
          ? method
          : UNKNOWN_VALUE;
      case "regexp":
        return method;
      case "tester":
        return { ...owner, skips: owner.skips || name === "skip" };
      default:
        return unknown(owner);
    }
  }

  #property(source: Of<"object">, scope: CallScope, name: string): Value {
    const own = source.properties.findLast(([key]) => key === name);
    if (own) return this.#value(own[1], scope);
    for (const spread of source.spreads.toReversed()) {
      const value = this.#member(this.#value(spread, scope), name);
      const isAbsent = value.type === "primitive" && value.value === undefined;
      if (!isAbsent || spread === source.spreads[0]) return value;
    }
    return primitive(undefined);
  }

  #valuesOf(owner: Value): Value {
    if (owner.type !== "object" || owner.source.spreads.length > 0) return UNKNOWN_VALUE;
    const items = owner.source.properties.map(([, value]) => this.#value(value, owner.scope));
    return { type: "array", items, causes: owner.causes };
  }

  /** `ok` is the answer of a check: a boolean, or an object with that property. */
  #unary(operator: string, operand: Value): Value {
    if (operator !== "ok") return applyUnary(operator, operand);
    return operand.type === "object" ? this.#member(operand, "ok") : operand;
  }

  #binary(operator: string, left: Value, right: Value): Value {
    return operator === "in" ? this.#has(right, left) : applyBinary(operator, left, right);
  }

  #has(owner: Value, name: Value): Value {
    if (owner.type !== "environment" || name.type !== "primitive") return UNKNOWN_VALUE;
    return applyBinary("!==", this.#read(String(name.value)), primitive(undefined));
  }

  #call(node: Of<"call">, scope: CallScope): Value {
    const values = node.arguments.map((value) => this.#value(value, scope));
    const result = this.#apply(this.#value(node.callee, scope), values);
    const [first] = node.arguments;
    if (first?.kind === "string") this.reads.add(`${scope.file}:${first.start}`);
    if (result.type !== "unknown" || !first) return result;
    // A wrapper that could not be followed here may still be known to read its argument.
    const key = values[0]?.type === "primitive" ? values[0].value : undefined;
    const isRead =
      typeof key === "string" &&
      keysOf(this.registry)
        .placesOf(key)
        .some(
          ({ file, role, start }) =>
            role === "read" &&
            file === scope.file &&
            (first.kind !== "string" || start === first.start),
        );
    if (!isRead) return result;
    const isPlain = values.length === 1 && PLAIN_READER.test(node.name ?? "");
    return isPlain ? this.#read(key) : unknown(result, this.#read(key));
  }

  #apply(callee: Value, values: readonly Value[]): Value {
    const [first = UNKNOWN_VALUE, second = UNKNOWN_VALUE] = values;
    if (callee.type === "global") return convert(callee.name, values);
    if (callee.type === "function") {
      const parameters = new Map(callee.scope.parameters);
      for (const [index, { id, rest }] of callee.source.parameters.entries()) {
        const all: Value = { type: "array", items: values.slice(index), causes: [] };
        parameters.set(id, rest ? all : (values[index] ?? primitive(undefined)));
      }
      return this.#value(callee.source.result, { file: callee.scope.file, parameters });
    }
    if (callee.type !== "method") return callee.type === "primitive" ? callee : unknown(callee);
    const { receiver, name } = callee;
    if (receiver.type === "global" && name === "values") return this.#valuesOf(first);
    if (name === "hasOwn") return this.#has(first, second);
    if (receiver.type === "environment" && name !== "get") return this.#has(receiver, first);
    // `Deno.env.get(key)` and `Cypress.env(key)`.
    if (receiver.type === "environment" || (receiver.type === "global" && name === "env")) {
      if (values.length === 0) return { type: "environment", causes: [] };
      return first.type === "primitive" ? this.#read(String(first.value)) : UNKNOWN_VALUE;
    }
    if (receiver.type === "global") return convert(name, values);
    return applyMethod(receiver, name, values, (inner, given) => this.#apply(inner, given));
  }
}

/** The function that says whether a call of `helper` skips a test. Most never do. */
function skipsWhenOf(helper: Value): Value {
  if (helper.type !== "function" || !helper.source.skipsWhen) return primitive(false);
  return { ...helper, source: { ...helper.source, result: helper.source.skipsWhen } };
}
