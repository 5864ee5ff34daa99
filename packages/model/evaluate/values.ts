// Values with a third possibility, unknown, each knowing the keys that made it what it is.
import type { Expression } from "#languages/facts/gates";

export type Primitive = string | number | boolean | null | undefined;

export interface CallScope {
  file: string;
  parameters: ReadonlyMap<number, Value>;
}

type Shape =
  /** `x && false` is unknown, yet known to be falsy. */
  | { type: "unknown"; truthy?: boolean }
  | { type: "primitive"; value: Primitive }
  | { type: "regexp"; value: RegExp }
  | { type: "environment" }
  | { type: "parsed" }
  | { type: "tester"; skips: boolean }
  | { type: "global"; name: string }
  | { type: "module"; importer: string; from: string }
  | { type: "array"; items: readonly Value[] }
  | { type: "method"; receiver: Value; name: string }
  | { type: "function"; source: Extract<Expression, { kind: "function" }>; scope: CallScope }
  | { type: "object"; source: Extract<Expression, { kind: "object" }>; scope: CallScope };

export type Value = Shape & { causes: readonly string[] };

export const UNKNOWN_VALUE: Value = { type: "unknown", causes: [] };

export function causesOf(values: readonly Value[]): string[] {
  return [...new Set(values.flatMap(({ causes }) => causes))];
}

export function primitive(value: Primitive, ...from: Value[]): Value {
  return { type: "primitive", value, causes: causesOf(from) };
}

export function unknown(...from: Value[]): Value {
  return { type: "unknown", causes: causesOf(from) };
}

export function because(value: Value, ...from: Value[]): Value {
  return { ...value, causes: causesOf([...from, value]) };
}

export function truthOf(value: Value): boolean | undefined {
  if (value.type === "unknown") return value.truthy;
  return value.type !== "primitive" || Boolean(value.value);
}

export function asBoolean(value: Value, negate = false): Value {
  const truth = truthOf(value);
  return truth === undefined ? unknown(value) : primitive(truth !== negate, value);
}

/** What is known of a value that is one of these two, as `test` decides. */
export function either(test: Value, a: Value, b: Value): Value {
  if (a.type === "primitive" && b.type === "primitive" && a.value === b.value) return because(a, b);
  const truthy = truthOf(a);
  const agree = truthy !== undefined && truthy === truthOf(b) && a.type !== "tester";
  // Two texts or objects are both truthy, but a comparison or a member depends on which it is.
  const differ = [a, b].some(
    (side) =>
      side.type === "object" || (side.type === "primitive" && typeof side.value === "string"),
  );
  return agree
    ? { type: "unknown", truthy, causes: causesOf(differ ? [test, a, b] : [a, b]) }
    : unknown(test, a, b);
}

/** A test that leads to the same answer either way is no cause of it, if something else is. */
export function chosen(test: Value, taken: Value, other: Value): Value {
  const isSame =
    taken.type === "primitive" && other.type === "primitive" && taken.value === other.value;
  if (!isSame) return because(taken, test);
  return taken.causes.length > 0 ? taken : because(taken, test, other);
}

/** `||` if `stopsAt` is true, else `&&`. Either side alone can decide it, so each is looked at. */
export function logical(stopsAt: boolean, left: Value, right: Value): Value {
  const [first, second] = [truthOf(left), truthOf(right)];
  if (first === stopsAt) return second === stopsAt ? because(left, right) : left;
  // The left side let the right one through, but would not have changed a deciding outcome.
  if (first !== undefined) {
    const isDefault = stopsAt && right.causes.length === 0;
    return second === stopsAt && !isDefault ? right : because(right, left);
  }
  if (second !== stopsAt) return unknown(left, right);
  return {
    type: "unknown",
    truthy: stopsAt,
    causes: right.causes.length > 0 ? causesOf([right]) : left.causes,
  };
}
