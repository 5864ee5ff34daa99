// What a schema makes of a variable, going by the text of its field.
import { keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";
import { applyBinary } from "./operations.js";
import { asBoolean, because, primitive, truthOf, unknown, type Value } from "./values.js";

const FIELD = /^["']?\s*:\s*([^]*)/;
const DEFAULT = /\bdefault\s*[(:]\s*(?:(["'`])([^\\\n]*?)\1|(true|false|undefined))\s*[,)}]/;
/** The parts of zod, valibot and envalid that check a string without changing it. */
const KEEPS_TEXT =
  /^(?:z|v|string|str|enum|picklist|optional|nullish|url|email|uuid|min|max|minLength|nonempty|pipe|describe|desc|default|undefined|true|false)$/;
const MAKES_BOOLEAN = /^(?:bool|stringbool)$/;
/** zod's `coerce.boolean()` is `Boolean`, for which "false" is true. */
const COERCES = /\.coerce\.boolean\(\)/;
const COMPARES = /\.transform\(\(?(\w+)\)? ?=> ?\1 ?=== ?(["'])(\w+)\2\)\s*$/;

/** `raw` is the variable itself. */
export function parsedField(registry: Registry, key: string, raw: Value): Value {
  const places = keysOf(registry)
    .placesOf(key)
    .filter(({ role, via }) => role === "read" && via === "schema");
  const fields = new Set(
    places.map(({ file, end }) => fieldText(registry.text(file)?.slice(end, end + 500) ?? "")),
  );
  const [field] = fields;
  if (field === undefined || fields.size > 1 || raw.type !== "primitive") return unknown(raw);
  const [comparison, , , wanted] = COMPARES.exec(field) ?? [];
  const value = textField(field.replace(comparison ?? "", "").replace(COERCES, ".string()"), raw);
  if (comparison) return applyBinary("===", value, primitive(wanted));
  return COERCES.test(field) ? asBoolean(value) : value;
}

function textField(field: string, raw: Extract<Value, { type: "primitive" }>): Value {
  const names = field.replace(/(["'`]).*?\1/g, "").match(/[A-Za-z_$][\w$]*/g) ?? [];
  const changes = names.filter((name) => !KEEPS_TEXT.test(name));
  if (!changes.every((name) => MAKES_BOOLEAN.test(name))) return unknown(raw);
  const value = raw.value === undefined ? whenUnset(field, names, raw) : raw;
  if (changes.length === 0 || value.type !== "primitive" || !truthOf(value)) return value;
  return primitive(/^(?:true|t|1|yes|y|on|enabled)$/i.test(String(value.value)), value);
}

function whenUnset(field: string, names: readonly string[], raw: Value): Value {
  const [found, , text, word] = DEFAULT.exec(field) ?? [];
  if (found) {
    return because(primitive(text ?? (word === "undefined" ? undefined : word === "true")), raw);
  }
  // Without a required variable the schema throws, and so the test fails loudly.
  const isOptional = /\.(?:optional|nullish)\(\)|^v\.optional\((?![^]*\),\s*\S)/.test(field);
  return isOptional && !names.includes("default") ? raw : unknown(raw);
}

/** The field's value, from the text that follows its name. */
function fieldText(after: string): string | undefined {
  const text = FIELD.exec(after)?.[1] ?? "";
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/(["'`]).*?\1|[()[\]{},]/g)) {
    if ("([{".includes(token)) depth++;
    else if (depth === 0 && ",}".includes(token)) return text.slice(0, index);
    else if (")]}".includes(token)) depth--;
  }
  return undefined;
}
