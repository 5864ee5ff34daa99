import type * as PyAst from "py-ast";
import type { Span } from "#sources/facts";
import { append } from "#support/collections";
import { lazyModule } from "#support/lazy";
import { Lines } from "#support/lines";
import { Memos } from "#support/memos";
import type { Offsets } from "#support/offsets";
import type { ParseResult } from "../types.js";
import { withStandIns } from "./stand-ins.js";

const parser = lazyModule<typeof PyAst>("py-ast");

export type PyNode = PyAst.ASTNodeUnion;
export type Py<Type extends PyNode["nodeType"]> = Extract<PyNode, { nodeType: Type }>;
export type PyFunction = Py<"FunctionDef" | "AsyncFunctionDef">;

/** What the tree adds to each node. */
interface Linked {
  parent?: PyNode;
}

export function isPython(file: string, text = ""): boolean {
  return file.endsWith(".py") || (text.startsWith("#!") && /^.*\bpython/.test(text));
}

export function parsePython(file: string, text: string): ParseResult<PythonTree> {
  try {
    return { tree: new PythonTree(file, text, parser().parse(withStandIns(text))) };
  } catch (error) {
    if (error instanceof RangeError) return { problem: "nests too deeply to be read" };
    // The parser's own message may quote the source, and so a value.
    const { lineno, message = "" } = error as { lineno?: number; message?: string };
    return { problem: `syntax error at line ${lineno ?? /line (\d+)/.exec(message)?.[1] ?? 1}` };
  }
}

/** A parsed module. Nodes are found by type, and each knows its parent. */
export class PythonTree {
  readonly lines: Lines;
  readonly #byType = new Map<string, PyNode[]>();
  readonly #memos = new Memos<PythonTree>(this);
  /** The lines on which a byte is not a character. */
  readonly #wideLines: Set<number>;

  constructor(
    readonly file: string,
    readonly text: string,
    readonly module: PyAst.Module,
  ) {
    this.lines = new Lines(text);
    this.#wideLines = new Set(
      Array.from(text.matchAll(/[\u0080-\uffff]+/g), ({ index }) => this.lines.lineAt(index)),
    );
    for (const node of descendantsOf(module, undefined, true))
      append(this.#byType, node.nodeType, node);
  }

  /** Parents first. */
  nodes<Type extends PyNode["nodeType"]>(...types: Type[]): readonly Py<Type>[] {
    const [first = [], ...others] = types.map((type) => this.#byType.get(type) ?? []);
    return (others.length > 0 ? first.concat(...others) : first) as Py<Type>[];
  }

  span(node: PyNode): Span {
    const {
      lineno = 1,
      col_offset = 0,
      end_lineno = lineno,
      end_col_offset = 0,
    } = node as PyAst.ASTNode;
    return {
      start: this.#offset(lineno, col_offset),
      end: this.#offset(end_lineno, end_col_offset),
      line: lineno,
    };
  }

  /** A definition's own span leaves its decorators out. */
  decoratedSpan(node: PyNode): Offsets {
    const { start, end } = this.span(node);
    const [first] = "decorator_list" in node ? node.decorator_list : [];
    return { start: first ? this.text.lastIndexOf("@", this.span(first).start) : start, end };
  }

  /** A string's text, without its prefix and quotes. */
  innerSpan(node: PyNode): Span {
    const { start, end, line } = this.span(node);
    const [opening = "", quote = ""] =
      /^[a-zA-Z]{0,2}("""|'''|["'])/.exec(this.text.slice(start, start + 5)) ?? [];
    return { start: start + opening.length, end: end - quote.length, line };
  }

  textOf({ start, end }: Offsets): string {
    return this.text.slice(start, end);
  }

  memo<T>(compute: (tree: PythonTree) => T): T;
  memo<T, Key>(compute: (tree: PythonTree, key: Key) => T, key: Key): T;
  memo<T, Key>(compute: (tree: PythonTree, key: Key) => T, key?: Key): T {
    return this.#memos.get(compute, key as Key);
  }

  /** The parser's columns count UTF-8 bytes. */
  #offset(line: number, column: number): number {
    const units = this.#wideLines.has(line)
      ? Buffer.from(this.lines.textOf(line)).subarray(0, column).toString().length
      : column;
    return this.lines.startOf(line) + units;
  }
}

export function parentOf(node: PyNode): PyNode | undefined {
  return (node as Linked).parent;
}

/** A node and all below it, but nothing below one that `enter` refuses. */
export function descendantsOf(
  root: PyNode,
  enter?: (node: PyNode) => boolean,
  links = false,
): PyNode[] {
  const [found, pending]: [PyNode[], PyNode[]] = [[], [root]];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if (node !== root && enter?.(node) === false) continue;
    const first = pending.length;
    for (const name in node) {
      const field = (node as unknown as Record<string, unknown>)[name];
      if (typeof field !== "object" || !field || name === "parent" || name === "ctx") continue;
      for (const child of Array.isArray(field) ? (field as unknown[]) : [field]) {
        if (typeof child !== "object" || !child || !("nodeType" in child)) continue;
        if (links) (child as Linked).parent = node;
        pending.push(child as PyNode);
      }
    }
    // Popping then gives the order of the source.
    for (let [low, high] = [first, pending.length - 1]; low < high; low++, high--)
      [pending[low], pending[high]] = [pending[high] ?? root, pending[low] ?? root];
  }
  return found;
}
