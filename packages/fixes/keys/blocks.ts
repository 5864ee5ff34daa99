// A component has several blocks of code, each with its own imports. Any other script is one block.
import { codeBlocksOf, isComponent } from "#languages/javascript/components";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Offsets } from "#support/offsets";

export interface Block extends Offsets {
  statements: Node[];
  /** Its opening tag, if it has one. */
  tag?: string;
}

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
  const filled = (block: Omit<Block, "statements">): Block => ({
    ...block,
    statements: program.body.filter(
      ({ start, type }) => block.start <= start && start < block.end && type !== "EmptyStatement",
    ),
  });
  const [first = { start: 0, end: text.length }, ...rest] = isComponent(file)
    ? codeBlocksOf(file, text)
    : [];
  return [filled(first), ...rest.map(filled)];
}
