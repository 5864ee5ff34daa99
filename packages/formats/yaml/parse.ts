import type * as Yaml from "yaml";
import { lazyModule } from "#support/lazy";
import { Lines } from "#support/lines";
import { Unreadable } from "../unreadable.js";
import { joinValueAt } from "./lenient.js";
import { entriesOf, itemsOf, type YamlEntry, type YamlNode, type YamlScalar } from "./nodes.js";

const yaml = lazyModule<typeof Yaml>("yaml");

export const MAX_DEPTH = 200;
/** With aliases written out. Readers may therefore walk a tree without fear of an alias bomb. */
const MAX_NODES = 2_000_000;
/** Each costs another parse. */
const MAX_REPAIRS = 30;
/** Checking that keys are unique is quadratic, and most tools let the last one win. */
const OPTIONS = { schema: "failsafe", uniqueKeys: false };
const TOO_DEEP = `its YAML is nested more than ${MAX_DEPTH} levels deep`;

/** The documents of a YAML text, or of a range in it. Throws `Unreadable`. */
export function parseYaml(text: string, start = 0, end = text.length): YamlNode[] {
  let fault: Yaml.YAMLError | undefined;
  let source: string | undefined = text.slice(start, end);
  for (let repairs = 0; source !== undefined && repairs <= MAX_REPAIRS; repairs++) {
    const documents: Yaml.Document.Parsed[] = [
      ...new (yaml().Composer)(OPTIONS).compose(tokensOf(source)),
    ];
    const errors = documents.flatMap((document) => document.errors);
    const error = errors.find(({ message }) => !message.startsWith("Comments must be separated"));
    if (!error) {
      return documents.map(({ contents }) =>
        new Converter(text, start).convert(contents, start, 0),
      );
    }
    fault = error;
    source = joinValueAt(source, error.pos[0]);
  }
  const cause = fault?.code.toLowerCase().replaceAll("_", " ") ?? "";
  throw invalidAt(text, start + (fault?.pos[0] ?? 0), cause);
}

/** Stops before the composer runs out of stack, which can end the process rather than throw. */
function* tokensOf(source: string): Generator<Yaml.CST.Token> {
  const { Lexer, Parser } = yaml();
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    yield* parser.next(lexeme);
    // The document and the scalar being read are on the stack too.
    if (parser.stack.length > MAX_DEPTH + 2) throw new Unreadable(TOO_DEEP);
  }
  yield* parser.end();
}

function invalidAt(text: string, offset: number, cause: string): Unreadable {
  return new Unreadable(`invalid YAML at line ${new Lines(text).lineAt(offset)} (${cause})`);
}

class Converter {
  readonly #anchors = new Map<string, { node: YamlNode; size: number; height: number }>();
  #size = 0;
  #deepest = 0;

  constructor(
    readonly text: string,
    readonly base: number,
  ) {}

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
    if (yaml().isScalar(source)) return this.#scalar(source);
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
