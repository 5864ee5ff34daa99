import type { Comment, Node, Program } from "oxc-parser";
import type { Span } from "#sources/facts";
import { append, groupBy } from "#support/collections";
import { Lines } from "#support/lines";
import { Memos } from "#support/memos";
import type { Offsets } from "#support/offsets";

export type { Node };
export type NodeOf<Type extends Node["type"], Each = Node> = Each extends { type: infer Types }
  ? Type extends Types
    ? Each
    : never
  : never;
export type Identifier = NodeOf<"Identifier">;

type ChildKeys = Readonly<Record<string, readonly string[] | undefined>>;

/** A parsed script. Every node has its `parent`, and nodes are found by type, not by walking. */
export class ScriptTree {
  readonly #byType = new Map<string, Node[]>();
  readonly #memos = new Memos<ScriptTree>(this);
  readonly #childKeys: ChildKeys;

  constructor(
    readonly file: string,
    readonly text: string,
    readonly program: Program,
    readonly comments: readonly Comment[],
    childKeys: ChildKeys,
  ) {
    this.#childKeys = childKeys;
    // A loop, since generated code nests more deeply than the stack allows.
    const pending: Node[] = [program];
    for (let node = pending.pop(); node; node = pending.pop()) {
      append(this.#byType, node.type, node);
      const first = pending.length;
      this.#pushChildren(node, pending);
      for (let index = first; index < pending.length; index++) {
        (pending[index] as { parent?: Node }).parent = node;
      }
    }
  }

  get lines(): Lines {
    return this.memo(linesOf);
  }

  /** The nodes of one type, parents first and otherwise in source order. */
  nodes<Type extends Node["type"]>(type: Type): readonly NodeOf<Type>[] {
    return (this.#byType.get(type) ?? []) as NodeOf<Type>[];
  }

  identifiers(name: string): readonly Identifier[] {
    return this.memo(identifiersByName).get(name) ?? [];
  }

  /** Yields `root` and all below it, but nothing below a node that `enter` refuses. */
  *descendants(root: Node, enter: (node: Node) => boolean = () => true): Generator<Node> {
    const pending = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      yield node;
      if (node === root || enter(node)) this.#pushChildren(node, pending);
    }
  }

  span({ start, end }: Offsets): Span {
    return this.lines.span(start, end);
  }

  textOf({ start, end }: Offsets): string {
    return this.text.slice(start, end);
  }

  /** Runs `compute` once for this tree, or once a key. It is known by identity, so declare it once. */
  memo<T>(compute: (tree: ScriptTree) => T): T;
  memo<T, Key>(compute: (tree: ScriptTree, key: Key) => T, key: Key): T;
  memo<T, Key>(compute: (tree: ScriptTree, key: Key) => T, key?: Key): T {
    return this.#memos.get(compute, key as Key);
  }

  /** Pushes last child first, so that popping gives source order. */
  #pushChildren(node: Node, stack: Node[]): void {
    const keys = this.#childKeys[node.type] ?? [];
    const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
    for (let keyIndex = keys.length - 1; keyIndex >= 0; keyIndex--) {
      const child = fields[keys[keyIndex] ?? ""];
      if (Array.isArray(child)) {
        for (let index = child.length - 1; index >= 0; index--) {
          const element = child[index];
          if (element) stack.push(element);
        }
      } else if (child) stack.push(child);
    }
  }
}

function linesOf(tree: ScriptTree): Lines {
  return new Lines(tree.text);
}

function identifiersByName(tree: ScriptTree): Map<string, Identifier[]> {
  return groupBy(tree.nodes("Identifier"), (identifier) => identifier.name);
}
