import { fault, type GuardFault } from "../../guards/faults.js";
import { OPTION_SHAPES, unknownOption } from "../../guards/options.js";
import type { DeclaredOptions, Written } from "../../guards/types.js";
import { settled, staticString } from "../static-values.js";
import { keyName, unwrap } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";

export function readGuardOptions(
  tree: ScriptTree,
  node: Node | undefined,
  faults: GuardFault[],
): DeclaredOptions {
  const options: DeclaredOptions = { replace: [], mustKill: [] };
  const object = node && settled(tree, node);
  if (!node || (object?.type === "Identifier" && object.name === "undefined")) return options;
  const notStatic = (place: Node, option?: keyof typeof OPTION_SHAPES): void => {
    const data = {
      what: option ?? "The options",
      shape: option ? OPTION_SHAPES[option] : "an object",
    };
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
      faults.push(unknownOption(property.key, name, Object.keys(OPTION_SHAPES)));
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
