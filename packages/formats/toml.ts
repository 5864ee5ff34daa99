import type * as Toml from "toml-eslint-parser";
import { lazyModule } from "#support/lazy";
import { Unreadable } from "./unreadable.js";
import { get, type YamlMap, type YamlNode } from "./yaml/nodes.js";

const toml = lazyModule<typeof Toml>("toml-eslint-parser");

type Item = Toml.AST.TOMLTable | Toml.AST.TOMLKeyValue;

export function tomlItems(text: string): Item[] {
  try {
    return toml().parseTOML(text, { tomlVersion: "latest" }).body[0].body;
  } catch (error) {
    if (!(error instanceof toml().ParseError)) throw error;
    throw new Unreadable(`invalid TOML at line ${error.lineNumber}`);
  }
}

/** Parses TOML into the nodes that YAML has. The tables of an array of tables are merged. */
export function parseToml(text: string): YamlNode {
  return filled({ kind: "map", entries: [], start: 0 }, tomlItems(text));
}

function filled(table: YamlMap, items: readonly Item[]): YamlMap {
  for (const item of items) {
    let owner = table;
    for (const key of item.key.keys) {
      const [start, end] = key.range;
      const name = key.type === "TOMLBare" ? key.name : key.value;
      const isLast = item.type === "TOMLKeyValue" && key === item.key.keys.at(-1);
      const known = get(owner, name);
      const value = isLast ? convert(item.value) : (known ?? { kind: "map", entries: [], start });
      if (value !== known)
        owner.entries.push({
          key: { kind: "scalar", value: name, isNull: false, start, end },
          value,
        });
      if (value.kind === "map") owner = value;
    }
    if (item.type === "TOMLTable") filled(owner, item.body);
  }
  return table;
}

function convert(node: Toml.AST.TOMLContentNode): YamlNode {
  const [start, end] = node.range;
  if (node.type === "TOMLArray") return { kind: "list", items: node.elements.map(convert), start };
  if (node.type === "TOMLInlineTable")
    return filled({ kind: "map", entries: [], start }, node.body);
  const quotes = node.kind === "string" ? (node.multiline ? 3 : 1) : 0;
  return {
    kind: "scalar",
    value: String(node.value),
    isNull: false,
    start: start + quotes,
    end: end - quotes,
  };
}
