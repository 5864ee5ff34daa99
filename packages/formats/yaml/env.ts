import { isVariableName } from "#sources/key-names";
import type { Collector } from "../collector.js";
import type { Excerpt } from "../excerpt.js";
import type { Taken } from "./mentions.js";
import { entriesOf, itemsOf, scalarsIn, type YamlNode } from "./nodes.js";

/** Records the reads in one key's value, and says whether it only passes that key on. */
export type ValueReader = (out: Collector, value: Excerpt, key: string) => boolean;

/** Reads `KEY: value` maps and `- KEY=value` lists, and returns the supplies. */
export function collectEnv(
  out: Collector,
  node: YamlNode | undefined,
  readValue: ValueReader,
  taken: Taken,
): number[] {
  if (!node || node.kind === "scalar") return [];
  taken.add(node);
  const supplies: number[] = [];
  const add = (key: string, at: Excerpt, values: Excerpt[], value?: Excerpt): void => {
    const passings = values.map((each) => readValue(out, each, key));
    if (!isVariableName(key.replace(/(?<=.)[.-]/g, "_"))) return;
    const passedOn = passings.every(Boolean);
    supplies.push(out.supply(key, at, 0, { group: node, passedOn, value }));
  };
  for (const { key, value } of entriesOf(node)) {
    for (const scalar of [value, ...scalarsIn(value)]) taken.add(scalar);
    if (value.tag === "!reset") continue;
    const values = scalarsIn(value).map((scalar) => out.source.part(scalar));
    add(key.value, out.source.part(key), values, values[0]);
  }
  for (const item of node.kind === "list" ? itemsOf(node) : []) {
    taken.add(item);
    if (item.kind !== "scalar") continue;
    const excerpt = out.source.part(item);
    const [key = ""] = item.value.split("=", 1);
    const value = key === item.value ? undefined : excerpt.slice(key.length + 1);
    add(key, excerpt, isVariableName(item.value) ? [] : [excerpt], value);
  }
  return supplies;
}
