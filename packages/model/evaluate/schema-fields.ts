// What a schema makes of a variable.
import type { KeyPlace } from "#sources/facts";
import { distinct } from "#support/collections";
import type { Offsets } from "#support/offsets";
import { textOf } from "#tools/texts";
import { isField, keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";
import { applyBinary } from "./operations.js";
import { asBoolean, because, primitive, truthOf, unknown, type Value } from "./values.js";

/** `raw` is the variable itself. If several schemas have the key, they have to agree. */
export function parsedField(registry: Registry, key: string, raw: Value): Value {
  const fields = keysOf(registry).placesOf(key).filter(isField);
  const [value, ...others] = distinct(fields.map((field) => outputOf(registry, field, raw)));
  return value && others.length === 0 ? value : unknown(raw);
}

function outputOf(registry: Registry, place: KeyPlace, raw: Value): Value {
  const { output, equals, isRemapped } = place.field ?? {};
  if (raw.type !== "primitive" || isRemapped) return unknown(raw);
  const value = raw.value === undefined ? whenUnset(registry, place, raw) : raw;
  if (output === "text") return value;
  if (output === "truthy") return asBoolean(value);
  if (equals) return applyBinary("===", value, literalAt(registry, place.file, equals));
  if (output !== "boolean") return unknown(raw);
  if (value.type !== "primitive" || !truthOf(value)) return value;
  return primitive(/^(?:true|t|1|yes|y|on|enabled)$/i.test(String(value.value)), value);
}

function whenUnset(registry: Registry, place: KeyPlace, raw: Value): Value {
  if (typeof place.default === "object")
    return because(literalAt(registry, place.file, place.default), raw);
  // Without a needed variable the schema throws, and so the test fails loudly.
  return place.optional && !place.default ? raw : unknown(raw);
}

function literalAt(registry: Registry, file: string, { start, end }: Offsets): Value {
  const source = textOf(registry, file);
  const text = source.slice(start, end);
  if (/["'`]/.test(source.charAt(end))) return primitive(text);
  return primitive(
    /^(?:true|false)$/.test(text) ? text === "true" : Number(text.replaceAll("_", "")),
  );
}
