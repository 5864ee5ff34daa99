// YAML as the readers see it: aliases and `<<` merges are resolved, and every scalar is text.

export interface YamlScalar {
  kind: "scalar";
  /** Decoded. Empty for a null. */
  value: string;
  isNull: boolean;
  /** The source range, without quotes or a block's header. */
  start: number;
  end: number;
  tag?: string;
}

export interface YamlEntry {
  key: YamlScalar;
  value: YamlNode;
}

export interface YamlMap {
  kind: "map";
  entries: YamlEntry[];
  start: number;
  tag?: string;
}

export interface YamlList {
  kind: "list";
  items: YamlNode[];
  start: number;
  tag?: string;
}

export type YamlNode = YamlScalar | YamlMap | YamlList;

type Maybe = YamlNode | undefined;

export function entriesOf(node: Maybe): readonly YamlEntry[] {
  return node?.kind === "map" ? node.entries : [];
}

/** A list's items. Anything else but a null counts as a list of one, as most formats allow. */
export function itemsOf(node: Maybe): readonly YamlNode[] {
  if (node?.kind === "list") return node.items;
  return node === undefined || (node.kind === "scalar" && node.isNull) ? [] : [node];
}

/** The node under a path of keys. Of equal keys, the last counts. */
export function get(node: Maybe, ...path: string[]): Maybe {
  let found = node;
  for (const name of path)
    found = entriesOf(found).findLast(({ key }) => key.value === name)?.value;
  return found;
}

export function scalarAt(node: Maybe, ...path: string[]): YamlScalar | undefined {
  const found = get(node, ...path);
  return found?.kind === "scalar" && !found.isNull ? found : undefined;
}

export function textAt(node: Maybe, ...path: string[]): string | undefined {
  return scalarAt(node, ...path)?.value;
}

/** Every node at or below `root`, once however many aliases name it. Keys are left out. */
export function nodesIn(root: Maybe): Set<YamlNode> {
  const seen = new Set<YamlNode>();
  const visit = (node: YamlNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === "list") node.items.forEach(visit);
    for (const { value } of entriesOf(node)) visit(value);
  };
  if (root) visit(root);
  return seen;
}

/** The scalars at or below `root`, nulls aside: the lines of a nested `script` list, say. */
export function scalarsIn(root: Maybe): YamlScalar[] {
  return [...nodesIn(root)].filter((node): node is YamlScalar => {
    return node.kind === "scalar" && !node.isNull;
  });
}
