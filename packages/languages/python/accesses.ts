// Reads and writes of `os.environ`, of its copies, and of the mappings that children are given.
import { isKeyShaped } from "#sources/key-names";
import type { Access } from "../facts/script.js";
import type { PythonKeys } from "./collector.js";
import { assignedValue, bindingsOf, importedName } from "./scope.js";
import { errorAt } from "./startup.js";
import {
  argumentOf,
  assignmentIn,
  defAround,
  isOptionalCode,
  textIn,
  writtenName,
} from "./syntax.js";
import { parentOf, type Py, type PyNode, type PythonTree } from "./tree.js";

const ENVIRON = /^(?:os|posix)\.environb?$/;
const TESTS_VALUE = /^(?:If|IfExp|While|BoolOp|UnaryOp|Compare|Assert)$/;

export function isEnviron(tree: PythonTree, node: PyNode): boolean {
  return ENVIRON.test(importedName(tree, node));
}

/** The expression that makes a copy of the environment, if a node is or names one. */
export function copyOfEnviron(tree: PythonTree, written: PyNode, depth = 0): PyNode | undefined {
  const values = bindingsOf(tree, written).flatMap(({ value }) => value ?? []);
  const holds = (part: PyNode | null | undefined): boolean =>
    !!part &&
    depth < 4 &&
    (isEnviron(tree, part) || copyOfEnviron(tree, part, depth + 1) !== undefined);
  return (values.length > 0 ? values : [written]).find((node) => {
    if (node.nodeType === "Dict")
      return node.values.some((value, index) => !node.keys[index] && holds(value));
    if (node.nodeType === "BinOp") return holds(node.left) || holds(node.right);
    if (node.nodeType === "BoolOp") return node.values.some(holds);
    if (node.nodeType === "IfExp") return holds(node.body) || holds(node.orelse);
    if (node.nodeType !== "Call") return false;
    if (/^(?:dict|copy\.(?:deep)?copy)$/.test(importedName(tree, node.func)))
      return holds(node.args[0]);
    return (
      node.func.nodeType === "Attribute" && node.func.attr === "copy" && holds(node.func.value)
    );
  });
}

export function collectPythonAccesses(keys: PythonKeys): void {
  const { tree } = keys;
  const given = new Set(
    tree
      .nodes("Keyword")
      .filter(({ arg }) => arg === "env")
      .map(({ value }) => assignedValue(tree, value)),
  );
  const mappingOf = (node: PyNode): Pick<Access, "via" | "group"> | undefined => {
    if (isEnviron(tree, node)) return { via: "os.environ" };
    const value = assignedValue(tree, node);
    const made =
      copyOfEnviron(tree, node) ?? (given.has(value) && isMapping(tree, value) ? value : undefined);
    return made && { via: "env object", group: tree.span(made).start };
  };
  for (const node of tree.nodes("Subscript")) {
    const mapping = mappingOf(node.value);
    if (!mapping) continue;
    if (node.ctx.nodeType === "Load")
      keys.add(node.slice, {
        role: "read",
        via: "os.environ",
        ...(isEnviron(tree, node.value) && errorAt(tree, node)),
      });
    else
      set(keys, node.slice, assignmentIn(parentOf(node))?.value, {
        ...mapping,
        ...(node.ctx.nodeType === "Del" && { deletes: true }),
      });
  }
  for (const { left, ops, comparators } of tree.nodes("Compare")) {
    const isLookup =
      /^(?:Not)?In$/.test(ops[0]?.nodeType ?? "") && comparators[0] && mappingOf(comparators[0]);
    if (isLookup) keys.add(left, { role: "read", via: "os.environ", optional: true });
  }
  for (const call of tree.nodes("Call")) collectCall(keys, call, mappingOf);
  for (const node of tree.nodes("Dict", "Call")) {
    const outer = parentOf(node);
    const isJoined = outer?.nodeType === "BinOp" && copyOfEnviron(tree, outer) !== undefined;
    const mapping = isMapping(tree, node) ? mappingOf(isJoined ? outer : node) : undefined;
    if (mapping) setEntries(keys, node, mapping);
  }
  for (const node of tree.nodes("Attribute", "Name")) {
    if (
      /environb?$/.test(node.nodeType === "Name" ? node.id : node.attr) &&
      isEnviron(tree, node) &&
      isGoneThrough(tree, node)
    )
      keys.unseenReads.push({ ...tree.span(node), how: "loop" });
  }
}

function isMapping(tree: PythonTree, node: PyNode): boolean {
  return (
    node.nodeType === "Dict" ||
    (node.nodeType === "Call" && importedName(tree, node.func) === "dict")
  );
}

/** All its keys are gone through, or it is handed to code that may look any up. */
function isGoneThrough(tree: PythonTree, node: PyNode): boolean {
  const outer = parentOf(node);
  if (outer?.nodeType === "Attribute") return /^(?:items|keys|values)$/.test(outer.attr);
  if (outer?.nodeType === "Keyword") return outer.arg !== "env";
  if (outer?.nodeType === "Call")
    return !/^(?:dict|copy\..*|.*\bpatch\.dict|os\.exec\w+)$/.test(
      importedName(tree, outer.func) || (writtenName(outer.func) ?? ""),
    );
  return outer !== undefined && /^(?:For|Comprehension|Return|Arguments)$/.test(outer.nodeType);
}

function collectCall(
  keys: PythonKeys,
  call: Py<"Call">,
  mappingOf: (node: PyNode) => Pick<Access, "via" | "group"> | undefined,
): void {
  const { tree } = keys;
  const { func } = call;
  const name = importedName(tree, func);
  const method = func.nodeType === "Attribute" ? func.attr : "";
  const mapping =
    func.nodeType === "Attribute" && /^(?:get|pop|setdefault|update)$/.test(method)
      ? mappingOf(func.value)
      : undefined;
  const [key, second] = [
    argumentOf(call, 0, "key", "name"),
    argumentOf(call, 1, "default", "value"),
  ];
  if (mapping && method === "update") {
    for (const node of [call, ...call.args.map((each) => assignedValue(tree, each))])
      setEntries(keys, node, mapping);
    keys.setsAnyKey ||=
      mapping.group === undefined &&
      call.args.some((each) => !isMapping(tree, assignedValue(tree, each)));
  } else if (name === "os.path.expandvars")
    keys.unseenReads.push({ ...tree.span(call), how: "computed" });
  if (!key) return;
  if (/^os\.getenvb?$/.test(name) || (mapping && method === "get"))
    keys.add(key, {
      role: "read",
      via: mapping ? "os.environ" : "os.getenv",
      ...whenUnsetAt(keys, call, second),
    });
  else if (mapping && method === "pop") {
    if (parentOf(call)?.nodeType === "Expr")
      set(keys, key, undefined, { ...mapping, deletes: true });
    else keys.add(key, { role: "read", via: "os.environ", optional: true });
  } else if (mapping && method === "setdefault")
    set(keys, key, second, { ...mapping, isDefault: true });
  else if (/^os\.(?:put|unset)env$/.test(name) || /^(?:set|del)env$/.test(method)) {
    const via = name.startsWith("os.") ? "os.environ" : "monkeypatch";
    set(keys, key, second, {
      via,
      ...(/(?:del|unset)env$/.test(method || name) && { deletes: true }),
    });
  } else if (
    /(?:^|\.)patch\.dict$/.test(name || (writtenName(func) ?? "")) &&
    (isEnviron(tree, key) || textIn(key) === "os.environ")
  ) {
    const values = argumentOf(call, 1, "values");
    for (const node of values ? [call, assignedValue(tree, values)] : [call])
      setEntries(keys, node, { via: "patch.dict", group: tree.span(call).start });
  }
}

/** What the code round a read does if the key is unset. */
export function whenUnsetAt(
  keys: PythonKeys,
  call: PyNode,
  fallback: PyNode | undefined,
): Pick<Access, "optional" | "default" | "throws" | "thrownBy"> {
  const { tree } = keys;
  const isNone = fallback?.nodeType === "Constant" && fallback.value === null;
  if (fallback && !isNone)
    return { optional: true, default: offsetsOf(keys.hide(fallback)) ?? "computed" };
  const outer = parentOf(call);
  if (outer?.nodeType === "Compare") for (const side of outer.comparators) keys.hide(side);
  if (outer?.nodeType === "BoolOp") keys.hide(outer.values.at(-1));
  const check = refusalAfter(tree, call);
  if (check) return errorAt(tree, check);
  return outer && TESTS_VALUE.test(outer.nodeType) ? { optional: true } : {};
}

/** The `if not value: raise` that follows `value = ...` at once. */
function refusalAfter(tree: PythonTree, call: PyNode): PyNode | undefined {
  const statement = parentOf(call);
  const name = writtenName(assignmentIn(statement)?.targets[0] ?? call);
  const { body } = ((statement && parentOf(statement)) ?? {}) as { body?: unknown };
  const next =
    Array.isArray(body) && name
      ? (body[body.indexOf(statement) + 1] as PyNode | undefined)
      : undefined;
  if (next?.nodeType !== "If" || next.body.at(-1)?.nodeType !== "Raise") return undefined;
  return [`not ${name ?? ""}`, `${name ?? ""} is None`].includes(tree.textOf(tree.span(next.test)))
    ? next
    : undefined;
}

function set(
  keys: PythonKeys,
  key: PyNode,
  value: PyNode | undefined,
  more: Omit<Access, "role">,
): void {
  const written = offsetsOf(keys.hide(value));
  const isConditional = isOptionalCode(key) || defAround(key) !== undefined;
  keys.add(key, {
    role: "set",
    ...more,
    ...(written && { value: written }),
    ...(isConditional && { conditional: true }),
  });
}

/** The keys of `{"A": ...}`, or the keywords of a call. */
function setEntries(keys: PythonKeys, node: PyNode, mapping: Pick<Access, "via" | "group">): void {
  if (node.nodeType === "Dict") {
    for (const [index, key] of node.keys.entries()) {
      const isKey = key && (textIn(key) === undefined || isKeyShaped(textIn(key) ?? ""));
      if (isKey && !keys.taken.has(key)) set(keys, key, node.values[index], mapping);
    }
  }
  for (const keyword of node.nodeType === "Call" ? node.keywords : []) {
    const value = offsetsOf(keys.hide(keyword.value));
    keys.addKeyword(keyword, { role: "set", ...mapping, ...(value && { value }) });
  }
}

function offsetsOf(
  span: { start: number; end: number } | undefined,
): { start: number; end: number } | undefined {
  return span && { start: span.start, end: span.end };
}
