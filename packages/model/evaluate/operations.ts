// The operators and built-in functions that conditions use.
import {
  asBoolean,
  because,
  logical,
  type Primitive,
  primitive,
  truthOf,
  unknown,
  UNKNOWN_VALUE,
  type Value,
} from "./values.js";

const STRING_METHODS =
  /^(?:trim|trimStart|trimEnd|toLowerCase|toUpperCase|toString|includes|startsWith|endsWith|indexOf|split)$/;
/** A helper that doubles its argument could otherwise fill the memory. */
const LONGEST_TEXT = 10_000;
const BINARY: Partial<Record<string, (a: never, b: never) => Primitive>> = {
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
  /* eslint-disable eqeqeq -- these stand for the user's own loose comparisons */
  "==": (a, b) => a == b,
  "!=": (a, b) => a != b,
  /* eslint-enable eqeqeq */
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "+": (a: string, b: string) => a + b,
};
const CONVERSIONS: Partial<Record<string, (...values: never[]) => Primitive>> = {
  String,
  Number,
  parseInt,
  parseFloat,
};

export function literal(kind: string, source: string): Value {
  if (kind === "string") return primitive(source);
  if (kind === "number") return primitive(Number(source.replaceAll("_", "")));
  // Only alternatives of plain words: the project's own expression could take for ever to match.
  const [, pattern, flags] = /^\/(\^?(?:\((?:\?:)?[\w|-]+\)|[\w|-]+)\$?)\/(i?)$/.exec(source) ?? [];
  return pattern === undefined
    ? UNKNOWN_VALUE
    : { type: "regexp", value: new RegExp(pattern, flags), causes: [] };
}

export function applyUnary(operator: string, operand: Value): Value {
  if (operator === "!") return asBoolean(operand, true);
  if (operator === "void") return primitive(undefined);
  if (operator === "typeof" && operand.type === "global") {
    return operand.name === "process" ? primitive("object") : unknown();
  }
  if (operand.type !== "primitive") return unknown(operand);
  if (operator === "typeof") return primitive(typeof operand.value, operand);
  if (operator === "+") return primitive(Number(operand.value), operand);
  return operator === "-" ? primitive(-Number(operand.value), operand) : unknown(operand);
}

export function applyBinary(operator: string, left: Value, right: Value): Value {
  if (operator === "||" || operator === "&&") return logical(operator === "||", left, right);
  if (operator === "??") {
    if (left.type === "unknown") return unknown(left, right);
    const isNullish = left.type === "primitive" && (left.value ?? null) === null;
    return isNullish ? because(right, left) : left;
  }
  const isHuge = (side: Value): boolean =>
    side.type === "primitive" && String(side.value).length > LONGEST_TEXT;
  const apply = isHuge(left) || isHuge(right) ? undefined : BINARY[operator];
  return apply && left.type === "primitive" && right.type === "primitive"
    ? primitive(apply(left.value as never, right.value as never), left, right)
    : unknown(left, right);
}

export function convert(name: string, values: readonly Value[]): Value {
  const [first = primitive(undefined)] = values;
  if (name === "Boolean") return asBoolean(first);
  if (name === "parse") return parseJson(first);
  const apply = CONVERSIONS[name];
  if (!apply) return unknown();
  const plain = primitivesOf(values);
  return plain ? primitive(apply(...(plain as never[])), ...values) : unknown(...values);
}

function parseJson(text: Value): Value {
  const isPlain =
    text.type === "primitive" && /^(?:true|false|null|0|[1-9]\d*)$/.test(String(text.value));
  return isPlain ? primitive(JSON.parse(String(text.value)) as Primitive, text) : unknown(text);
}

/** `call` applies a function that is given as an argument. */
export function applyMethod(
  receiver: Value,
  name: string,
  values: readonly Value[],
  call: (callee: Value, values: Value[]) => Value,
): Value {
  const [first = primitive(undefined)] = values;
  if (receiver.type === "array") {
    return because(arrayMethod(receiver.items, name, first, call), receiver);
  }
  const plain = primitivesOf(values);
  if (plain && receiver.type === "regexp" && name === "test") {
    return primitive(receiver.value.test(String(plain[0])), ...values);
  }
  if (!plain || receiver.type !== "primitive" || !STRING_METHODS.test(name)) {
    return unknown(receiver, ...values);
  }
  const methods = String.prototype as unknown as Record<string, () => Primitive | string[]>;
  const result = methods[name]?.apply(String(receiver.value), plain as []);
  return Array.isArray(result)
    ? { type: "array", items: result.map((part) => primitive(part)), causes: receiver.causes }
    : primitive(result, receiver, ...values);
}

function arrayMethod(
  items: readonly Value[],
  name: string,
  argument: Value,
  call: (callee: Value, values: Value[]) => Value,
): Value {
  const answers = items.map((item) =>
    name === "includes" || name === "has"
      ? applyBinary("===", item, argument)
      : call(argument, [item]),
  );
  const combine = (stopsAt: boolean): Value =>
    answers.reduce((all, next) => logical(stopsAt, all, asBoolean(next)), primitive(!stopsAt));
  switch (name) {
    case "includes":
    case "has":
    case "some":
      return combine(true);
    case "every":
      return combine(false);
    case "map":
      return { type: "array", items: answers, causes: [] };
    case "find": {
      const found = combine(true);
      if (truthOf(found) === undefined) return found;
      return because(
        items.find((_, index) => answers[index] && truthOf(answers[index])) ?? primitive(undefined),
        found,
      );
    }
    case "filter": {
      if (answers.some((answer) => truthOf(answer) === undefined)) return unknown(...answers);
      const kept = items.filter((_, index) => answers[index] && truthOf(answers[index]));
      const deciding = kept.length > 0 ? answers.filter(truthOf) : answers;
      return because({ type: "array", items: kept, causes: [] }, ...deciding);
    }
    default:
      return unknown(...items);
  }
}

function primitivesOf(values: readonly Value[]): Primitive[] | undefined {
  const plain = values.flatMap((value) => (value.type === "primitive" ? [value.value] : []));
  return plain.length === values.length ? plain : undefined;
}
