// Python has no place within a line for a probe before a block, so the launcher adds them to the
// syntax tree. It is told where.
import { hash } from "node:crypto";
import type { Refusal, Variant } from "#languages/guards/types";
import type { PythonTarget } from "#languages/python/guards/targets";
import { applyEdits, difference } from "#support/edits";
import type { Wrap } from "./instrument.js";
import type { RunTexts } from "./types.js";

/** The launcher makes the probe a built-in. */
export function pythonSwitch({ condition, when }: Refusal, id: string): Wrap {
  const refuses = `__livegate__.refuses(${JSON.stringify(id)})`;
  return { ...condition, before: "(", after: when ? `) and ${refuses}` : `) or not ${refuses}` };
}

export function pythonTexts(
  { tree, node, region }: PythonTarget,
  variants: readonly Variant[],
): RunTexts {
  const { lines } = tree;
  const places = variants.map(({ id, edit }) => {
    const offset = edit.start + difference(tree.textOf(edit), edit.text).start;
    const line = lines.lineAt(offset);
    return {
      variant: id,
      line,
      column: Buffer.byteLength(tree.text.slice(lines.startOf(line), offset)),
    };
  });
  return (variant) => {
    const text = applyEdits(tree.text, variant ? [variant.edit] : []);
    const token = hash("sha1", `${region.start}:${text}`).slice(0, 12);
    const probes = {
      token,
      name: node.name,
      line: lines.lineAt(region.start),
      places: variant ? [] : places,
    };
    return { text, token, probes };
  };
}
