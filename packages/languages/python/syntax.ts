import { parentOf, type Py, type PyFunction, type PyNode } from "./tree.js";

const BRANCHES =
  /^(?:If|IfExp|For|AsyncFor|While|Try|TryStar|ExceptHandler|MatchCase|BoolOp|Lambda|\w+Comp|GeneratorExp)$/;

export function isDef(node: PyNode | undefined): node is PyFunction {
  return node?.nodeType === "FunctionDef" || node?.nodeType === "AsyncFunctionDef";
}

export function textIn(node: PyNode | null | undefined): string | undefined {
  return node?.nodeType === "Constant" && typeof node.value === "string" ? node.value : undefined;
}

/** The nodes above one, nearest first. */
export function ancestorsOf(node: PyNode): PyNode[] {
  const found: PyNode[] = [];
  for (let outer = parentOf(node); outer; outer = parentOf(outer)) found.push(outer);
  return found;
}

/** The function whose body holds a node. Its decorators and defaults are outside it. */
export function defAround(node: PyNode): PyFunction | undefined {
  for (
    let [inner, outer] = [node, parentOf(node)];
    outer;
    [inner, outer] = [outer, parentOf(outer)]
  )
    if (isDef(outer) && (outer.body as PyNode[]).includes(inner)) return outer;
  return undefined;
}

/** `Outer.method`: the names of the classes and functions that lead to a definition. */
export function qualifiedName(node: PyFunction | Py<"ClassDef">): string {
  const owners = [node, ...ancestorsOf(node)].filter(
    (each) => isDef(each) || each.nodeType === "ClassDef",
  );
  return owners
    .map(({ name }) => name)
    .reverse()
    .join(".");
}

/** Whether a node may be passed over, or its error caught, when its function or module runs. */
export function isOptionalCode(node: PyNode): boolean {
  for (
    let [inner, outer] = [node, parentOf(node)];
    outer && !isDef(outer);
    [inner, outer] = [outer, parentOf(outer)]
  ) {
    const isFirst =
      ("test" in outer && outer.test === inner) ||
      (outer.nodeType === "BoolOp" && outer.values[0] === inner);
    if ((BRANCHES.test(outer.nodeType) && !isFirst) || outer.nodeType === "With") return true;
  }
  return false;
}

/** An argument by its place or its keyword. */
export function argumentOf(
  { args, keywords }: Py<"Call">,
  index: number,
  ...names: string[]
): PyNode | undefined {
  return args[index] ?? keywords.find(({ arg }) => names.includes(arg ?? ""))?.value;
}

/** Splits `a.b.c` into the node `a` and the names `b`, `c`. */
export function attributeChain(node: PyNode): { root: PyNode; path: string[] } {
  const path: string[] = [];
  let root = node;
  for (; root.nodeType === "Attribute"; root = root.value) path.unshift(root.attr);
  return { root, path };
}

/** `a.b.c` as it is written. */
export function writtenName(node: PyNode): string | undefined {
  const { root, path } = attributeChain(node);
  return root.nodeType === "Name" ? [root.id, ...path].join(".") : undefined;
}

/** The names that a statement assigns one value to. */
export function assignmentIn(
  node: PyNode | undefined,
): { targets: PyNode[]; value: PyNode } | undefined {
  if (node?.nodeType === "Assign") return node;
  const isSingle = node?.nodeType === "AnnAssign" || node?.nodeType === "NamedExpr";
  return isSingle && node.value ? { targets: [node.target], value: node.value } : undefined;
}

export function parametersOf({ args }: PyFunction | Py<"Lambda">): Py<"Arg">[] {
  return [...args.posonlyargs, ...args.args, ...args.kwonlyargs];
}

export function isDocstring(node: PyNode): boolean {
  return textIn(node) !== undefined && parentOf(node)?.nodeType === "Expr";
}

export function elementsIn(node: PyNode | undefined): readonly PyNode[] | undefined {
  return node?.nodeType === "List" || node?.nodeType === "Tuple" || node?.nodeType === "Set"
    ? node.elts
    : undefined;
}
