// Gathers a module's keys, however each is written.
import type { KeySite, Span } from "#sources/facts";
import { isKeyShaped, isVariableName } from "#sources/key-names";
import type { Access, KeyUse, Slot, UnseenRead, Wrapper } from "../facts/script.js";
import { assignedValue, bindingsOf, pyReferenceOf } from "./scope.js";
import { isDef, parametersOf, qualifiedName, textIn } from "./syntax.js";
import { parentOf, type Py, type PyNode, type PythonTree } from "./tree.js";

export class PythonKeys {
  readonly sites: KeySite[] = [];
  readonly uses: KeyUse[] = [];
  readonly wrappers: Wrapper[] = [];
  readonly unseenReads: UnseenRead[] = [];
  readonly families = new Set<string>();
  /** The strings that are keys with a place, or values. Neither is a literal or a mention. */
  readonly taken = new Set<PyNode>();
  setsAnyKey = false;

  constructor(readonly tree: PythonTree) {}

  /** `written` is the expression that gives the key's name. */
  add(written: PyNode, access: Access): void {
    const { tree } = this;
    const isLocal = bindingsOf(tree, written).some(({ scope }) => isDef(scope));
    const node = isLocal ? assignedValue(tree, written) : written;
    const key = textIn(node);
    const reference = this.constantAt(node);
    if (key !== undefined) {
      const isNew = !this.taken.has(node) || node === written;
      if (isVariableName(key) && isNew)
        this.sites.push({ ...tree.innerSpan(node), ...access, key });
      this.taken.add(node);
    } else if (reference) this.uses.push({ ...tree.span(node), ...access, reference });
    else if (access.role === "read" || access.role === "set")
      this.#addComputed(node, access.role, access);
  }

  /** `KEY=...` in a call, if the keyword is shaped like a key. */
  addKeyword(keyword: Py<"Keyword">, access: Access): void {
    const key = keyword.arg ?? "";
    if (!isKeyShaped(key) || this.taken.has(keyword)) return;
    const { start, line } = this.tree.span(keyword);
    this.taken.add(keyword);
    this.sites.push({ key, start, end: start + key.length, line, ...access });
  }

  /** The module-level name that an expression stands for. An enum's member is its own value. */
  constantAt(node: PyNode): KeyUse["reference"] | undefined {
    const reference = pyReferenceOf(this.tree, node);
    const isValue = reference?.path.at(-1) === "value" && reference.path.length > 2;
    return isValue ? { ...reference, path: reference.path.slice(0, -1) } : reference;
  }

  /** The slots through which a function takes a name, if that is one of its parameters. */
  slotsOf(node: PyNode): { name: string; slots: Slot[] } | undefined {
    const [binding, another] = bindingsOf(this.tree, node);
    if (binding?.node.nodeType !== "Arg" || another || !isDef(binding.scope)) return undefined;
    const { scope: owner, name } = binding;
    const parameters = parametersOf(owner).map(({ arg }) => arg);
    const isBound =
      parentOf(owner)?.nodeType === "ClassDef" && /^(?:self|cls)$/.test(parameters[0] ?? "");
    const index = parameters.indexOf(name) - Number(isBound);
    return {
      // Calling a class calls these.
      name: qualifiedName(owner).replace(/\.__(?:init|call)__$/, ""),
      slots: index < 0 ? [] : [{ index }, { index: KEYWORD, property: name }],
    };
  }

  /** A value is neither a key nor a mention of one. */
  hide(value: PyNode | undefined): Span | undefined {
    if (value?.nodeType !== "Constant" || value.value === null) return undefined;
    this.taken.add(value);
    return textIn(value) === undefined ? this.tree.span(value) : this.tree.innerSpan(value);
  }

  #addComputed(node: PyNode, role: "read" | "set", access: Access): void {
    const { name = "", slots = [] } = this.slotsOf(node) ?? {};
    const throws = access.throws && { throws: true as const };
    for (const slot of slots) this.wrappers.push({ name, slot, reaches: role, ...throws });
    if (slots.length > 0) return;
    const pattern = patternIn(this.tree, node);
    if (role === "set") this.setsAnyKey ||= access.via !== "env object";
    else if (/\w/.test(pattern)) this.families.add(pattern);
    else this.unseenReads.push({ ...this.tree.span(node), how: "computed" });
  }
}

/** The index of an argument that is given by its keyword. */
export const KEYWORD = -1;

/** Text with `*` for each part that is computed. */
export function patternIn(tree: PythonTree, written: PyNode, depth = 0): string {
  const node = assignedValue(tree, written);
  const of = (part: PyNode): string => (depth < 8 ? patternIn(tree, part, depth + 1) : "*");
  switch (node.nodeType) {
    case "JoinedStr":
      return node.values.map(of).join("").replace(/\*+/g, "*");
    case "FormattedValue":
      return of(node.value);
    case "BinOp":
      if (node.op.nodeType === "Mod") return of(node.left).replace(/%[sd]/g, "*");
      return node.op.nodeType === "Add"
        ? (of(node.left) + of(node.right)).replace(/\*+/g, "*")
        : "*";
    case "Call":
      if (node.func.nodeType !== "Attribute") return "*";
      if (node.func.attr === "upper") return of(node.func.value).toUpperCase();
      return node.func.attr === "format" ? of(node.func.value).replace(/\{\w*\}/g, "*") : "*";
    default:
      return textIn(node) ?? "*";
  }
}
