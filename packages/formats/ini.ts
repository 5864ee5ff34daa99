import type { YamlEntry, YamlMap, YamlScalar } from "./yaml/nodes.js";

/** Parses what Python's configparser reads into the nodes that YAML has. A value is a list of its lines. */
export function parseIni(text: string): YamlMap {
  const root: YamlMap = { kind: "map", entries: [], start: 0 };
  let section: YamlEntry[] = [];
  let lines: YamlScalar[] = [];
  for (const { 0: line, index } of text.matchAll(/(?:\\\r?\n|[^\r\n])+/g)) {
    const scalar = (value: string, from = 0): YamlScalar => {
      const start = index + line.indexOf(value, from);
      return { kind: "scalar", value, isNull: false, start, end: start + value.length };
    };
    const [, title] = /^\[(.+)\]/.exec(line) ?? [];
    const [, key, value = ""] = /^([^\s=:#;][^=:]*?)\s*[=:]\s*([^]*)$/.exec(line) ?? [];
    if (/^\s*(?:[#;]|$)/.test(line)) continue;
    if (title !== undefined) {
      section = [];
      root.entries.push({
        key: scalar(title),
        value: { kind: "map", entries: section, start: index },
      });
    } else if (key !== undefined) {
      lines = value.trim() === "" ? [] : [scalar(value.trim(), key.length)];
      section.push({ key: scalar(key), value: { kind: "list", items: lines, start: index } });
    } else lines.push(scalar(line.trim()));
  }
  return root;
}
