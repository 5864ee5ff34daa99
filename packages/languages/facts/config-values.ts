// What a tool's configuration holds, as far as that is known without running it.
import type { Place } from "#sources/facts";

export type ConfigValue =
  | { kind: "text"; text: string; place?: Place }
  | { kind: "regexp"; source: string; flags: string; place: Place }
  | { kind: "constant"; value: boolean | number | null | undefined }
  /** An item that is unknown may stand for any number of them. */
  | { kind: "list"; items: readonly ConfigValue[] }
  /** An open one may have other fields too. */
  | { kind: "table"; fields: ReadonlyMap<string, ConfigValue>; isOpen?: boolean }
  | { kind: "either"; options: readonly ConfigValue[] }
  | { kind: "function"; call: (args: readonly ConfigValue[]) => ConfigValue }
  /** What an installed package exports, as `package#name.member`. */
  | { kind: "installed"; name: string }
  | { kind: "unknown" };

export const NOT_KNOWN: ConfigValue = { kind: "unknown" };
export const ABSENT: ConfigValue = { kind: "constant", value: undefined };
/** Where the project is taken to be, so that code which joins absolute paths can be followed. */
export const CHECKOUT = "/checkout";

const MAX_OPTIONS = 8;

export function textValue(text: string, place?: Place): ConfigValue {
  return { kind: "text", text, place };
}

export function listValue(items: readonly (ConfigValue | string)[]): ConfigValue {
  return {
    kind: "list",
    items: items.map((item) => (typeof item === "string" ? textValue(item) : item)),
  };
}

export function tableValue(fields: Record<string, ConfigValue> = {}): ConfigValue {
  return { kind: "table", fields: new Map(Object.entries(fields)) };
}

export function oneOf(values: readonly ConfigValue[]): ConfigValue {
  const options = [...new Set(values.flatMap(optionsOf))];
  if (options.length > MAX_OPTIONS) return NOT_KNOWN;
  return options.length > 1 ? { kind: "either", options } : (options[0] ?? ABSENT);
}

export function optionsOf(value: ConfigValue): readonly ConfigValue[] {
  return value.kind === "either" ? value.options : [value];
}

/** Applies a function to each thing that a value may be. */
export function forEachOption(
  value: ConfigValue,
  map: (option: ConfigValue) => ConfigValue,
): ConfigValue {
  return oneOf(optionsOf(value).map(map));
}

export function isAbsent(value: ConfigValue): boolean {
  return value.kind === "constant" && (value.value ?? undefined) === undefined;
}

/** `value ?? fallback`. */
export function orElse(value: ConfigValue, fallback: ConfigValue): ConfigValue {
  return forEachOption(value, (option) => (isAbsent(option) ? fallback : option));
}

export function fieldOf(value: ConfigValue, ...path: readonly string[]): ConfigValue {
  const [name, ...rest] = path;
  if (name === undefined) return value;
  const field = forEachOption(value, (owner) => {
    if (owner.kind === "table")
      return owner.fields.get(name) ?? (owner.isOpen ? NOT_KNOWN : ABSENT);
    if (owner.kind !== "installed") return isAbsent(owner) ? ABSENT : NOT_KNOWN;
    if (owner.name.endsWith("#"))
      return name === "default" ? owner : { ...owner, name: owner.name + name };
    return { ...owner, name: `${owner.name}.${name}` };
  });
  return fieldOf(field, ...rest);
}

/** `{ ...base, ...over }`. With `join`, that settles a field which both have. */
export function overlaid(
  base: ConfigValue,
  over: ConfigValue,
  join: (base: ConfigValue, over: ConfigValue) => ConfigValue = (_, later) => later,
): ConfigValue {
  const asTable = (value: ConfigValue): Extract<ConfigValue, { kind: "table" }> =>
    value.kind === "table"
      ? value
      : { kind: "table", fields: new Map(), isOpen: value.kind !== "constant" };
  // Field by field, so that a choice about one setting leaves the others known.
  const [firsts, seconds] = [optionsOf(base).map(asTable), optionsOf(over).map(asTable)];
  const tables = [...firsts, ...seconds];
  const names = new Set(tables.flatMap(({ fields }) => [...fields.keys()]));
  const fields = [...names].map((name): [string, ConfigValue] => {
    const earlier = fieldOf(oneOf(firsts), name);
    const options = seconds.map(({ fields, isOpen }) => {
      const later = fields.get(name);
      if (later) return join(earlier, later);
      return isOpen ? oneOf([earlier, NOT_KNOWN]) : earlier;
    });
    return [name, oneOf(options)];
  });
  return { kind: "table", fields: new Map(fields), isOpen: tables.some(({ isOpen }) => isOpen) };
}

/** The items that spreading a value into a list adds. One that may be left out is `either` it or absent. */
export function itemsIn(value: ConfigValue): readonly ConfigValue[] {
  if (value.kind === "either") {
    const lists = value.options.map(itemsIn);
    return [...new Set(lists.flat())].map((item) =>
      lists.every((list) => list.includes(item)) ? item : oneOf([item, ABSENT]),
    );
  }
  if (value.kind === "list") return value.items;
  return value.kind === "constant" ? [] : [value];
}

export function truthOfValue(value: ConfigValue): boolean | undefined {
  const truths = optionsOf(value).map((option) => {
    if (option.kind === "unknown" || option.kind === "installed") return undefined;
    return option.kind === "constant" ? Boolean(option.value) : plainText(option) !== "";
  });
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}

export function plainText(value: ConfigValue | undefined): string | undefined {
  return value?.kind === "text" ? value.text : undefined;
}
