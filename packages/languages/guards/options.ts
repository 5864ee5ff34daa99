// Turns a declaration's options into the variants that they require.
import { at } from "#sources/facts";
import { escapeRegExp } from "#support/globs";
import { nearestName } from "#support/nearest";
import type { Offsets } from "#support/offsets";
import { fault, type GuardFault } from "./faults.js";
import type { DeclaredOptions, GuardedFunction, ParsedFile, Variant } from "./types.js";

export const OPTION_SHAPES = {
  replace: "a list of [correct, defective] pairs of strings",
  mustKill: "a list of variant ids",
};

/** The variants that the options name, or with `required` false, all that can be generated. */
export function variantsFor(
  target: GuardedFunction,
  { replace, mustKill }: DeclaredOptions,
  faults: GuardFault[],
  place = { start: 0, end: 0 },
): { variants: Variant[]; required: boolean } {
  const generated = target.generated();
  if (replace.length + mustKill.length === 0) {
    const isOnlyFault = generated.length === 0 && faults.length === 0;
    if (isOnlyFault) faults.push(fault(place, "noVariants", { path: target.path }));
    return { variants: generated, required: false };
  }
  const ids = replace.map((_, index) => `replace#${index + 1}`);
  const variants = replace.flatMap((pair, index) => {
    const result = replacement(target, pair);
    if ("text" in result) return [{ id: ids[index] ?? "", edit: result }];
    faults.push(result);
    return [];
  });
  for (const id of mustKill) {
    const variant = generated.find((known) => known.id === id.text);
    if (variant && !variants.includes(variant)) variants.push(variant);
    if (variant || ids.includes(id.text)) continue;
    const known = summarise([...ids, ...generated.map((it) => it.id)]);
    faults.push(fault(id, "unknownVariant", { path: target.path, id: id.text, known }));
  }
  return { variants, required: true };
}

function replacement(
  target: GuardedFunction,
  { correct, defective }: DeclaredOptions["replace"][number],
): Variant["edit"] | GuardFault {
  const { tree, region, path } = target;
  if (correct.text === "") return fault(correct, "emptyText");
  const found = occurrences(tree, region, correct.text);
  const [only] = found;
  if (!only || found.length > 1) {
    const [text, count] = [JSON.stringify(correct.text), String(found.length)];
    return fault(correct, "occurrences", { text, count, path, place: placeOf(target) });
  }
  if (correct.text.trim() === defective.text.trim()) return fault(defective, "unchanged");
  const edit = { ...only, text: defective.text };
  const problem = target.problemOf(edit);
  if (problem?.kind === "syntax") return fault(defective, "doesNotParse", { file: tree.file });
  return problem ? fault(defective, "unknownName", { name: problem.name }) : edit;
}

/** `negate-if#1 to #3` for three ids of one kind. */
function summarise(ids: readonly string[]): string {
  const last = new Map(ids.map((id) => [id.replace(/#\d+$/, ""), id]));
  const kinds = [...last].map(([kind, id]) =>
    id === kind || id === `${kind}#1` ? id : `${kind}#1 to ${id.slice(kind.length)}`,
  );
  return kinds.join(", ") || "none";
}

export function unknownOption(place: Offsets, name: string, known: readonly string[]): GuardFault {
  const nearest = nearestName(name, known);
  const hint = nearest ? `Did you mean ${nearest}?` : `The options are ${known.join(" and ")}.`;
  return fault(place, "unknownOption", { name, hint });
}

export function numberedVariants(kind: string, edits: readonly Variant["edit"][]): Variant[] {
  return edits.map((edit, index) => ({ id: `${kind}#${index + 1}`, edit }));
}

/** Where a text is in a region, overlaps included, whichever line ends the file was saved with. */
export function occurrences(tree: ParsedFile, region: Offsets, text: string): Offsets[] {
  const pattern = new RegExp(`(?=(${text.split(/\r?\n/).map(escapeRegExp).join("\\r?\\n")}))`, "g");
  return Array.from(tree.text.slice(region.start, region.end).matchAll(pattern), (match) => {
    const start = region.start + match.index;
    return { start, end: start + (match[1]?.length ?? 0) };
  });
}

export function placeOf({ tree, region }: Pick<GuardedFunction, "tree" | "region">): string {
  return at({ file: tree.file, line: tree.lines.lineAt(region.start) });
}
