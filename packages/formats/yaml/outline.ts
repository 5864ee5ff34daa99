// Reads YAML that holds template actions. No YAML parser takes that, since branches repeat keys and
// actions stand in for whole blocks, but its indentation still shows the structure.
import { unlessUnreadable, Unreadable } from "../unreadable.js";
import { MAX_DEPTH, TOO_DEEP } from "./convert.js";
import { nodesIn, type YamlList, type YamlMap, type YamlNode, type YamlScalar } from "./nodes.js";
import { parseYaml } from "./parse.js";

const PRINTS = "\uE000";
const SILENT = "\uE001";
const MASKED = /[\uE000\uE001]/;
const ONLY_ACTIONS = /^[\s\uE000\uE001]*$/;
const KEY = /^("[^"]*"|'[^']*'|[^\s"'#[{](?:[^:#]|:(?=\S)|(?<=\S)#)*?)[ \t]*:(?=[\s\uE001]|$)/;

export interface Action {
  start: number;
  end: number;
  /** Whether it stands for text, unlike `if` or a comment. */
  prints: boolean;
}

export interface YamlOutline {
  roots: YamlNode[];
  /** Where the next thing outside each map or list starts. */
  ends: Map<YamlNode, number>;
}

/** Hides actions, given in order, behind as many characters that mean nothing in YAML. */
export function maskActions(text: string, actions: readonly Action[]): string {
  let masked = "";
  for (const { start, end, prints } of actions) {
    masked += text.slice(masked.length, start) + (prints ? PRINTS : SILENT).repeat(end - start);
  }
  return masked + text.slice(masked.length);
}

/** Scalars get their values from `text`, so a templated one still shows its actions. */
export function parseOutline(
  text: string,
  masked: string,
  start = 0,
  end = text.length,
): YamlOutline {
  return new OutlineParser(text, masked, end).parse(start);
}

class OutlineParser {
  readonly #outline: YamlOutline = { roots: [], ends: new Map() };
  readonly #open: { column: number; node: YamlMap | YamlList }[] = [];
  /** Fills the latest key or item, while that has no value. */
  #fill: ((node: YamlNode) => void) | undefined;

  constructor(
    readonly text: string,
    readonly masked: string,
    readonly end: number,
  ) {}

  parse(start: number): YamlOutline {
    for (let at = start; at < this.end;) at = this.#line(at) + 1;
    this.#closeAll(this.end);
    return this.#outline;
  }

  /** Returns where it stopped: at the end of this line, or of a later one. */
  #line(start: number): number {
    const lineEnd = this.#endOfLine(start);
    const line = this.masked.slice(start, lineEnd);
    if (/^\uE001*---(?:[\s\uE001]|$)/.test(line)) this.#closeAll(start);
    const lead = /^[ \t\uE001]*/.exec(line)?.[0] ?? "";
    let at = start + lead.length;
    let column = lead.replaceAll(SILENT, "").length;
    if (ONLY_ACTIONS.test(line) || /^(?:#|---)/.test(line.slice(lead.length))) return lineEnd;

    for (let dash; (dash = /^-(?:[ \t][ \t\uE001]*|\r?$)/.exec(this.masked.slice(at, lineEnd)));) {
      const { items } = this.#enter<YamlList>({ kind: "list", items: [], start: at }, column);
      const index = items.push(this.#scalar(at, at)) - 1;
      this.#fill = (node) => (items[index] = node);
      at += dash[0].length;
      column += dash[0].replaceAll(SILENT, "").length;
    }
    const [keyed, key] = KEY.exec(this.masked.slice(at, lineEnd)) ?? [];
    if (keyed !== undefined && key !== undefined) {
      const map = this.#enter<YamlMap>({ kind: "map", entries: [], start: at }, column);
      const value: YamlNode = this.#scalar(at + keyed.length, at + keyed.length);
      const entry = { key: this.#scalar(at, at + key.length), value: value as YamlNode };
      map.entries.push(entry);
      this.#fill = (node) => (entry.value = node);
      at += keyed.length;
    }
    return this.#value(at, lineEnd);
  }

  #value(from: number, lineEnd: number): number {
    const rest = this.masked.slice(from, lineEnd);
    const lead = /^\s*(?:[&!]\S*\s*)*/.exec(rest)?.[0] ?? "";
    const start = from + lead.length;
    const body = rest.slice(lead.length);
    const [written = ""] = /^"(?:[^"\\]|\\.)*"|^'[^']*'/.exec(body) ?? body.split(/(?:^|\s)#/, 1);
    const value = written.slice(0, written.replaceAll(SILENT, " ").trimEnd().length);
    if (value === "") return lineEnd;

    const isBlock = /^[|>][-+\d]*[\s\uE000\uE001]*$/.test(value);
    const isFlow = /^[[{]/.test(value);
    const end = isBlock || isFlow ? this.#endOfBlock(lineEnd) : lineEnd;
    if (isBlock) {
      const [blockStart, blockEnd] = [Math.min(lineEnd + 1, end), end];
      const block = this.text.slice(blockStart, blockEnd);
      this.#fill?.({
        kind: "scalar",
        value: block,
        isNull: false,
        start: blockStart,
        end: blockEnd,
      });
    } else if (isFlow) {
      const flow = this.#flow(start, start + this.masked.slice(start, end).trimEnd().length);
      if (this.#open.length === 0) this.#outline.roots.push(flow);
      else this.#fill?.(flow);
    } else this.#fill?.(this.#scalar(start, start + value.length));
    // After `env: {{ toYaml ... }}`, more items may follow.
    if (!ONLY_ACTIONS.test(value)) this.#fill = undefined;
    return end;
  }

  /** The open collection of this kind at `column`, or `fresh` in the place that awaits it. */
  #enter<T extends YamlMap | YamlList>(fresh: T, column: number): T {
    let top = this.#open.at(-1);
    // A list may stand at its key's own column, so there a key ends it.
    while (
      top &&
      (top.column > column ||
        (top.column === column && top.node.kind === "list" && fresh.kind === "map"))
    ) {
      this.#outline.ends.set(top.node, fresh.start);
      this.#open.pop();
      this.#fill = undefined;
      top = this.#open.at(-1);
    }
    if (top?.node.kind === fresh.kind && (top.column === column || !this.#fill))
      return top.node as T;
    if (this.#fill) this.#fill(fresh);
    else this.#outline.roots.push(fresh);
    if (this.#open.push({ column, node: fresh }) > MAX_DEPTH) {
      throw new Unreadable(TOO_DEEP);
    }
    return fresh;
  }

  #closeAll(at: number): void {
    for (const { node } of this.#open.splice(0)) this.#outline.ends.set(node, at);
    this.#fill = undefined;
  }

  #flow(start: number, end: number): YamlNode {
    if (/^(?:\[\]|\{\})/.test(this.masked.slice(start, start + 2)))
      return this.#scalar(start, start);
    const [root] = unlessUnreadable(() => parseYaml(this.masked, start, end)) ?? [];
    for (const node of nodesIn(root)) {
      if (node.kind !== "scalar" || !MASKED.test(node.value)) continue;
      node.value = this.text.slice(node.start, node.end);
    }
    return root ?? this.#scalar(start, end);
  }

  #scalar(from: number, to: number): YamlScalar {
    const quote = Number(/^(["'])[^]*\1$/.test(this.masked.slice(from, to)));
    const [start, end] = [from + quote, to - quote];
    return { kind: "scalar", value: this.text.slice(start, end), isNull: from === to, start, end };
  }

  /** Passes the lines that are indented further than the open collection. */
  #endOfBlock(lineEnd: number): number {
    const column = this.#open.at(-1)?.column ?? 0;
    let end = lineEnd;
    for (let at = lineEnd + 1; at < this.end; at = this.#endOfLine(at) + 1) {
      const line = this.masked.slice(at, this.#endOfLine(at));
      if (ONLY_ACTIONS.test(line)) continue;
      if (line.search(/\S/) <= column && !/^\s*[\]}]/.test(line)) break;
      end = at + line.length;
    }
    return end;
  }

  #endOfLine(at: number): number {
    const lineBreak = this.masked.indexOf("\n", at);
    return lineBreak < 0 ? this.end : Math.min(lineBreak, this.end);
  }
}
