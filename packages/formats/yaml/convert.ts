// From the library's tree to ours, with aliases and merges resolved.
import type * as Yaml from "yaml";
import { lazyModule } from "#support/lazy";
import { Lines } from "#support/lines";
import { Unreadable } from "../unreadable.js";
import { entriesOf, itemsOf, type YamlEntry, type YamlNode, type YamlScalar } from "./nodes.js";

const yaml = lazyModule<typeof Yaml>("yaml");

export const MAX_DEPTH = 200;
/** With aliases written out. Readers may therefore walk a tree without fear of an alias bomb. */
const MAX_NODES = 2_000_000;
export const TOO_DEEP = `its YAML is nested more than ${MAX_DEPTH} levels deep`;

export function invalidAt(text: string, offset: number, cause: string): Unreadable {
  return new Unreadable(`invalid YAML at line ${new Lines(text).lineAt(offset)} (${cause})`);
}

/** A converted node, with how many nodes and levels it has. */
export interface Subtree {
  node: YamlNode;
  size: number;
  height: number;
}

export class Converter {
  readonly #anchors = new Map<string, Subtree>();
  #size = 0;
  #deepest = 0;

  /** `folded` are the values that were converted early, by the offsets of their stand-ins. */
  constructor(
    readonly text: string,
    readonly base: number,
    private readonly folded: ReadonlyMap<number, Subtree>,
  ) {}

  subtree(source: Yaml.ParsedNode | null): Subtree {
    return { node: this.convert(source, this.base, 0), size: this.#size, height: this.#deepest };
  }

  convert(source: Yaml.ParsedNode | null, offset: number, depth: number): YamlNode {
    if (source === null)
      return { kind: "scalar", value: "", isNull: true, start: offset, end: offset };
    if (yaml().isAlias(source)) {
      const anchor = this.#anchors.get(source.source);
      if (!anchor)
        throw invalidAt(this.text, this.base + source.range[0], "an alias without its anchor");
      this.#count(anchor.size, depth + anchor.height);
      return anchor.node;
    }
    const [sizeBefore, deepestBefore] = [this.#size, this.#deepest];
    this.#deepest = 0;
    this.#count(1, depth);
    const node = this.#build(source, depth);
    if (source.tag) node.tag = source.tag;
    if (source.anchor) {
      const [size, height] = [this.#size - sizeBefore, this.#deepest - depth];
      this.#anchors.set(source.anchor, { node, size, height });
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return node;
  }

  #count(size: number, depth: number): void {
    this.#size += size;
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth > MAX_DEPTH) throw new Unreadable(TOO_DEEP);
    if (this.#size > MAX_NODES) {
      throw new Unreadable(`its YAML aliases expand to more than ${MAX_NODES} nodes`);
    }
  }

  #build(source: Exclude<Yaml.ParsedNode, Yaml.Alias>, depth: number): YamlNode {
    const start = this.base + source.range[0];
    if (yaml().isScalar(source)) {
      const early = this.folded.get(source.range[0]);
      if (early) this.#count(early.size, depth + early.height);
      return early?.node ?? this.#scalar(source);
    }
    if (yaml().isSeq(source)) {
      const items = source.items.map((item) => this.convert(item, start, depth + 1));
      return { kind: "list", items, start };
    }
    const own: YamlEntry[] = [];
    const merged: YamlNode[] = [];
    for (const pair of source.items) {
      const key = this.convert(pair.key, start, depth + 1);
      const value = this.convert(pair.value, key.kind === "scalar" ? key.end : start, depth + 1);
      if (key.kind !== "scalar") continue;
      if (key.value !== "<<") own.push({ key, value });
      else if (itemsOf(value).every(({ kind }) => kind !== "scalar"))
        merged.push(...itemsOf(value));
      else throw invalidAt(this.text, key.start, "a merge of text, not of a map");
    }
    return { kind: "map", entries: withMerged(own, merged), start };
  }

  #scalar(source: Yaml.Scalar.Parsed): YamlScalar {
    let [start, end] = [this.base + source.range[0], this.base + source.range[1]];
    const type: string | undefined = source.type;
    if (type?.startsWith("QUOTE")) [start, end] = [start + 1, end - 1];
    if (type?.startsWith("BLOCK")) start += this.text.slice(start, end).indexOf("\n") + 1;
    const isNull = type === "PLAIN" && /^(?:~|null|Null|NULL)?$/.test(source.source);
    return { kind: "scalar", value: isNull ? "" : source.source, isNull, start, end };
  }
}

/** A map's own keys win over merged ones, and an earlier merge over a later. */
function withMerged(own: YamlEntry[], merged: readonly YamlNode[]): YamlEntry[] {
  if (merged.length === 0) return own;
  const names = new Set(own.map(({ key }) => key.value));
  const inherited = merged
    .flatMap(entriesOf)
    .filter(({ key }) => !names.has(key.value) && names.add(key.value));
  return [...inherited, ...own];
}
