import { isKeyShaped } from "#sources/key-names";
import type { Collector } from "../collector.js";
import type { YamlEntry, YamlNode, YamlScalar } from "./nodes.js";

export type Taken = Set<YamlNode | undefined>;

/** The scalars of a tree that no reader has taken, nor anything above them. */
export function scalarsLeft(root: YamlNode | undefined, taken: Taken): YamlScalar[] {
  const seen = new Set(taken);
  const left: YamlScalar[] = [];
  const visit = (node: YamlNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === "scalar") left.push(node);
    else if (node.kind === "list") node.items.forEach(visit);
    else for (const entry of node.entries) if (!holdsValue(entry)) visit(entry.value);
  };
  if (root) visit(root);
  return left;
}

/** `KEY: word`, in a map that no reader knew for an environment. */
function holdsValue({ key, value }: YamlEntry): boolean {
  const isSetting = key.value === "value" || isKeyShaped(key.value);
  return isSetting && value.kind === "scalar" && /^[\w-]*$/.test(value.value);
}

export function mentionScalars(out: Collector, root: YamlNode | undefined, taken: Taken): void {
  for (const { value } of scalarsLeft(root, taken)) out.mentionWordsIn(value);
}
