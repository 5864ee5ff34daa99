import type * as Valibot from "valibot";
import { jsonc } from "#support/jsonc";
import { lazy, lazyModule } from "#support/lazy";
import { nearestName } from "#support/nearest";
import { isGarbled } from "#support/text";
import { describeSettings, isExceptionTable } from "./settings.js";
import { type JsonMember, membersOf, type Node, settingName } from "./tree.js";

const valibot = lazyModule<typeof Valibot>("valibot");
const settings = lazy(() => describeSettings(valibot()));

const NOT_UTF8 = "holds a character that is not UTF-8. Save the file as UTF-8";

/** A schema with the parts that each kind of container has. */
interface Schema extends Valibot.GenericSchema {
  wrapped?: Schema;
  options?: Schema[];
  entries?: Record<string, Schema>;
  value?: Schema;
  item?: Schema;
}

type Path = readonly (string | number)[];

export interface Fault {
  node: Node;
  message: string;
}

/**
 * Walks the syntax tree beside the schema, since the parsed value has lost positions and repeated
 * names, and valibot stops at an object's first unknown name.
 */
export function faultsOf(root: Node): Fault[] {
  return check(root, settings(), []);
}

function check(node: Node, schema: Schema, path: Path): Fault[] {
  if (schema.wrapped) return check(node, schema.wrapped, path);
  if (schema.type === "union" && node.type === "object") {
    return check(node, schema.options?.find(({ entries }) => entries) ?? schema, path);
  }
  if (node.parent?.type === "array" && isGarbled(String(node.value)))
    return [fault(node, path, NOT_UTF8)];
  const inside = checkChildren(node, schema, path);
  if (inside.length > 0) return inside;

  const value: unknown = jsonc().getNodeValue(node);
  // valibot leaves a name such as "prototype" out of a record, so records are numbered instead.
  const input = schema.value ? Object.fromEntries(Object.values(value as object).entries()) : value;
  const { issues } = valibot().safeParse(schema, input);
  const issue = issues?.find((candidate) => !candidate.path);
  if (!issue) return [];
  const { message, expected } = issue;
  const complaint = message.startsWith("Invalid type") ? `must be ${inWords(expected)}` : message;
  return [fault(node, path, complaint)];
}

function checkChildren(node: Node, schema: Schema, path: Path): Fault[] {
  const { item, entries, value } = schema;
  if (item) {
    if (node.type !== "array") return [fault(node, path, 'must be a list, such as ["a", "b"]')];
    return (node.children ?? []).flatMap((child, index) => check(child, item, [...path, index]));
  }
  if (!entries && !value) return [];
  const isTable = isExceptionTable(schema);
  if (node.type !== "object") {
    const shape = isTable ? 'an object of the form { "name": "reason" }' : "an object";
    return [fault(node, path, `must be ${shape}`)];
  }

  const members = membersOf(node);
  const faults = members.flatMap((member) => {
    const here = [...path, member.name];
    if (entries && !Object.hasOwn(entries, member.name)) return [unknown(member, entries, path)];
    if (member.name.trim() === "") return [fault(member.key, path, "holds a blank name")];
    if (isGarbled(member.name)) return [fault(member.key, here, NOT_UTF8)];
    return check(member.value, entries?.[member.name] ?? value ?? schema, here);
  });
  // A repeated exception is a finding of no-ambiguous-exception, which can offer to mend it.
  if (!isTable) faults.push(...repeats(members, path));
  for (const [name, entry] of Object.entries(entries ?? {})) {
    if (entry.wrapped || members.some((member) => member.name === name)) continue;
    faults.push(fault(node.parent?.children?.[0] ?? node, path, `needs "${name}"`));
  }
  return faults;
}

function unknown({ name, key }: JsonMember, entries: Record<string, Schema>, path: Path): Fault {
  const known = Object.keys(entries).filter((entry) => entry !== "$schema");
  const nearest = nearestName(name, known);
  const what = path[0] === "rules" ? "rule" : "setting";
  const help = nearest ? `Did you mean "${nearest}"?` : `The choices are ${known.join(", ")}.`;
  return { node: key, message: `Unknown ${what} ${settingName([...path, name])}. ${help}` };
}

function repeats(members: readonly JsonMember[], path: Path): Fault[] {
  const seen = new Set<string>();
  return members
    .filter(({ name }) => seen.size === seen.add(name).size)
    .map(({ name, key }) => fault(key, [...path, name], "is given twice; join the two"));
}

function inWords(expected: string | null): string {
  if (expected === "string") return "a string";
  return `one of ${String(expected).slice(1, -1).replaceAll(" | ", ", ")}`;
}

function fault(node: Node, path: Path, complaint: string): Fault {
  return { node, message: `${settingName(path) || "The configuration"} ${complaint}.` };
}
