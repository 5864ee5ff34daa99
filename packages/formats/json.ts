import type * as Jsonc from "jsonc-parser";
import { parseTree } from "#support/jsonc";
import type { Lines } from "#support/lines";
import { Unreadable } from "./unreadable.js";
import type { YamlNode, YamlScalar } from "./yaml/nodes.js";

/** Parses JSON with comments into the nodes that YAML has, so that one set of helpers serves. */
export function parseJson(lines: Lines): YamlNode | undefined {
  const errors: Jsonc.ParseError[] = [];
  const root = parseTree(lines.text, errors);
  if (errors[0]) throw new Unreadable(`invalid JSON at line ${lines.lineAt(errors[0].offset)}`);
  return root && convert(root);
}

function convert(node: Jsonc.Node): YamlNode {
  const { type, offset: start, children = [] } = node;
  if (type === "array") return { kind: "list", items: children.map(convert), start };
  if (type !== "object") return scalar(node);
  const entries = children.flatMap(({ children: [key, value] = [] }) =>
    key && value ? { key: scalar(key), value: convert(value) } : [],
  );
  return { kind: "map", entries, start };
}

function scalar(node: Jsonc.Node): YamlScalar {
  const quote = Number(node.type === "string");
  const [start, end] = [node.offset + quote, node.offset + node.length - quote];
  return {
    kind: "scalar",
    value: String(node.value ?? ""),
    isNull: node.type === "null",
    start,
    end,
  };
}
