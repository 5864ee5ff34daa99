// Reads a declaration's options, and turns them into the variants that they require.
import { nearestName } from "#support/nearest";
import type { Offsets } from "#support/offsets";
import { settled, staticString } from "../static-values.js";
import { keyName, unwrap } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";
import { fault, type GuardFault } from "./faults.js";
import { occurrences, problemOfEdit } from "./replacements.js";
import { placeOf, type Target } from "./targets.js";
import { generatedVariants, type Variant } from "./variants.js";

/** A string, and where to report a fault in it. */
export interface Written extends Offsets {
  text: string;
}

export interface DeclaredOptions {
  replace: { correct: Written; defective: Written }[];
  mustKill: Written[];
}

const SHAPES = {
  replace: "a list of [correct, defective] pairs of strings",
  mustKill: "a list of variant ids",
};

export function readGuardOptions(
  tree: ScriptTree,
  node: Node | undefined,
  faults: GuardFault[],
): DeclaredOptions {
  const options: DeclaredOptions = { replace: [], mustKill: [] };
  const object = node && settled(tree, node);
  if (!node || (object?.type === "Identifier" && object.name === "undefined")) return options;
  const notStatic = (place: Node, option?: keyof typeof SHAPES): void => {
    const data = { what: option ?? "The options", shape: option ? SHAPES[option] : "an object" };
    faults.push(fault(place, "notStaticOption", data));
  };
  const written = (item: Node | null | undefined): Written | undefined => {
    const text = item ? staticString(tree, item) : undefined;
    return item && text !== undefined ? { text, start: item.start, end: item.end } : undefined;
  };
  if (object?.type !== "ObjectExpression") notStatic(node);
  for (const property of object?.type === "ObjectExpression" ? object.properties : []) {
    const name = property.type === "Property" ? keyName(property) : undefined;
    if (property.type !== "Property" || name === undefined) notStatic(property);
    else if (name !== "replace" && name !== "mustKill")
      faults.push(unknownOption(property.key, name));
    else {
      const list = settled(tree, property.value);
      if (list.type !== "ArrayExpression") notStatic(property.value, name);
      else if (list.elements.length === 0)
        faults.push(fault(unwrap(property.value), "emptyList", { option: name }));
      else {
        const faulty = list.elements.filter((item) => !add(name, item));
        if (faulty.length > 0) notStatic(faulty[0] ?? list, name);
      }
    }
  }
  return options;

  function add(name: keyof DeclaredOptions, item: Node | null): boolean {
    if (name === "mustKill") {
      const id = written(item);
      return id !== undefined && options.mustKill.push(id) > 0;
    }
    const pair = item && settled(tree, item);
    const parts = pair?.type === "ArrayExpression" ? pair.elements : [];
    const [correct, defective] = parts.map(written);
    if (parts.length !== 2 || !correct || !defective) return false;
    options.replace.push({ correct, defective });
    return true;
  }
}

/** The variants that the options name, or with `required` false, all that can be generated. */
export function variantsFor(
  target: Target,
  { replace, mustKill }: DeclaredOptions,
  faults: GuardFault[],
  place = { start: 0, end: 0 },
): { variants: Variant[]; required: boolean } {
  const generated = generatedVariants(target.tree, target.node);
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
  target: Target,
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
  const problem = problemOfEdit(tree, edit);
  if (problem?.kind === "syntax") return fault(defective, "doesNotParse", { file: tree.file });
  return problem ? fault(defective, "unknownName", { name: problem.name }) : edit;
}

function unknownOption(key: Node, name: string): GuardFault {
  const nearest = nearestName(name, Object.keys(SHAPES));
  const hint = nearest ? `Did you mean ${nearest}?` : "The options are replace and mustKill.";
  return fault(key, "unknownOption", { name, hint });
}

/** `negate-if#1 to #3` for three ids of one kind. */
function summarise(ids: readonly string[]): string {
  const last = new Map(ids.map((id) => [id.replace(/#\d+$/, ""), id]));
  const kinds = [...last].map(([kind, id]) =>
    id === kind || id === `${kind}#1` ? id : `${kind}#1 to ${id.slice(kind.length)}`,
  );
  return kinds.join(", ") || "none";
}
