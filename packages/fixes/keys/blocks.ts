// A component has several blocks of code, each with its own imports. Any other script is one block.
import { isComponent } from "#languages/javascript/components";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Offsets } from "#support/offsets";

export interface Block extends Offsets {
  statements: Node[];
  /** Its opening tag, if it has one. */
  tag?: string;
}

const BLOCK =
  /(^\s*---)([^]*?)\n---|<!--[^]*?-->|(<script(?:"[^"]*"|'[^']*'|[^"'>])*>)([^]*?)<\/script/g;

export function blockOf(tree: ScriptTree, node: Node): Block {
  const blocks = tree.memo(blocksOf);
  return blocks.findLast(({ start }) => start <= node.start) ?? blocks[0];
}

/** Whether a block is its component's module, whose names the other blocks can use. */
export function isShared({ file }: ScriptTree, { tag = "" }: Block): boolean {
  if (file.endsWith(".vue")) return !/\ssetup\b/.test(tag);
  return file.endsWith(".svelte") && /\s(?:context=["']?)?module\b/.test(tag);
}

function blocksOf({ file, text, program }: ScriptTree): [Block, ...Block[]] {
  const blockAt = (start: number, end: number, tag?: string): Block => ({
    start,
    end,
    tag,
    statements: program.body.filter(
      (node) => start <= node.start && node.start < end && node.type !== "EmptyStatement",
    ),
  });
  const [first = blockAt(0, text.length), ...rest] = (
    isComponent(file) ? [...text.matchAll(BLOCK)] : []
  ).flatMap(({ index, 1: fence, 2: matter, 3: tag, 4: code }) => {
    const start = index + (fence ?? tag ?? "").length;
    const body = matter ?? code;
    return body === undefined ? [] : blockAt(start, start + body.length, tag);
  });
  return [first, ...rest];
}
