// Which code is sure to run: as its module loads, or whenever some function is called.
import type { Throws } from "#sources/facts";
import { append, reachedFrom } from "#support/collections";
import type { Reference } from "../facts/script.js";
import { declaredPath, isModuleLevel, referenceOf } from "./references.js";
import { bindingOf, usesOf, valueBehind } from "./scope.js";
import {
  calleeName,
  closest,
  dottedName,
  isClass,
  isFunction,
  keyName,
  unwrap,
  withWrappers,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

const BRANCH =
  /^(?:If|For|ForIn|While)Statement$|^(?:ConditionalExpression|SwitchCase|CatchClause|AssignmentPattern)$/;
const JUMPS = ["ReturnStatement", "ContinueStatement", "BreakStatement"] as const;
/** What Nest runs as it builds the application. */
const NEST_HOOK = /^(?:constructor|useFactory|onModuleInit|onApplicationBootstrap)$/;

/** What an error at this node is sure to stop. */
export function throwsAt(tree: ScriptTree, node: Node): Throws {
  const owner = sureOwnerOf(tree, node);
  return owner ? tree.memo(throwsIn, owner) : { throws: "later" };
}

export function runsOnLoad(tree: ScriptTree, node: Node): boolean {
  return throwsAt(tree, node).throws === "onLoad";
}

/** The imported functions that a module calls as it loads. */
export function loadCallsIn(tree: ScriptTree): Reference[] {
  const calls = new Map<string, Reference>();
  for (const call of tree.nodes("CallExpression")) {
    // Few functions are called on load, and they are short of arguments.
    if (call.arguments.length > 1 || !dottedName(call.callee) || !runsOnLoad(tree, call)) continue;
    const reference = referenceOf(tree, call.callee);
    if (reference?.from !== undefined) calls.set(JSON.stringify(reference), reference);
  }
  return [...calls.values()];
}

/** Whether a statement always ends in an error. */
export function stops(tree: ScriptTree, node: Node | null | undefined): boolean {
  const statements = node?.type === "BlockStatement" ? node.body : [node];
  const last = statements.find(
    (each) =>
      each?.type === "ThrowStatement" ||
      (each?.type === "ExpressionStatement" && exitOf(each.expression) === "failure"),
  );
  return !!node && !!last && !isLeftBefore(tree, node, last);
}

/** The module, function or class field that runs a node whenever it runs, and lets its error out. */
export function sureOwnerOf(tree: ScriptTree, node: Node): Node | undefined {
  for (let inner = node; inner.parent; inner = inner.parent) {
    const { parent } = inner;
    const isField = parent.type === "PropertyDefinition" && !parent.static;
    if (parent.type === "Program" || isFunction(parent) || (isField && parent.value === inner))
      return isLeftBefore(tree, parent, node) ? undefined : parent;
    if (isSkippable(tree, parent, inner)) return undefined;
  }
  return undefined;
}

function isSkippable(tree: ScriptTree, parent: Node, child: Node): boolean {
  switch (parent.type) {
    case "LogicalExpression":
      return parent.right === child;
    case "TryStatement":
      return parent.block === child && !!parent.handler && !stops(tree, parent.handler.body);
    case "ForOfStatement":
      return parent.body === child && !isWrittenList(tree, parent.right);
    default:
      return BRANCH.test(parent.type) && !("test" in parent && parent.test === child);
  }
}

export function isWrittenList(tree: ScriptTree, node: Node): boolean {
  const list = valueBehind(tree, node);
  return (
    list.type === "ArrayExpression" &&
    list.elements.length > 0 &&
    list.elements.every((element) => element?.type === "Literal")
  );
}

/** Whether a body may come to its end before it gets to a node. */
function isLeftBefore(tree: ScriptTree, body: Node, node: Node): boolean {
  const owner = isFunction(body) ? body : closest(body, isFunction);
  const exits = tree.memo(exitsByFunction).get(owner) ?? [];
  return exits.some(({ start, end }) => start >= body.start && end <= node.start);
}

function exitsByFunction(tree: ScriptTree): Map<Node | undefined, Node[]> {
  const exits = new Map<Node | undefined, Node[]>();
  const quits = tree.text.includes("process.exit")
    ? tree.nodes("CallExpression").filter((call) => exitOf(call) === "success")
    : [];
  for (const exit of [...JUMPS.flatMap((type): readonly Node[] => tree.nodes(type)), ...quits]) {
    if (returnsKept(tree, exit)) continue;
    append(exits, closest(exit, isFunction), exit);
  }
  return exits;
}

/** `if (cached) return cached` does not stop the first call. */
function returnsKept(tree: ScriptTree, exit: Node): boolean {
  const guard = exit.parent?.type === "BlockStatement" ? exit.parent.parent : exit.parent;
  if (exit.type !== "ReturnStatement" || guard?.type !== "IfStatement") return false;
  const { argument } = exit;
  return (
    argument?.type === "Identifier" &&
    tree.textOf(guard.test) === argument.name &&
    bindingOf(tree, argument)?.scope.type === "Program"
  );
}

function exitOf(node: Node): "success" | "failure" | undefined {
  if (node.type !== "CallExpression" || dottedName(node.callee) !== "process.exit")
    return undefined;
  const [status] = node.arguments;
  return !status || (status.type === "Literal" && status.value === 0) ? "success" : "failure";
}

function throwsIn(tree: ScriptTree, owner: Node): Throws {
  const owners = [
    ...reachedFrom([owner], (each) =>
      startersOf(tree, each).flatMap((starter) => sureOwnerOf(tree, starter) ?? []),
    ),
  ];
  const names = owners.flatMap((each) => {
    const path = isFunction(each) ? declaredPath(tree, each) : undefined;
    return path && isModuleLevel(path) ? path.join(".") : [];
  });
  const throws = owners.includes(tree.program) ? "onLoad" : "later";
  return { throws, ...(names.length > 0 && { thrownBy: names }) };
}

/** The nodes whose running runs a function or a field's value. */
function startersOf(tree: ScriptTree, owner: Node): Node[] {
  const built = tree.text.includes("@nestjs/") ? builtByNest(owner) : undefined;
  if (built) return [built];
  if (!isFunction(owner) || owner.generator) return [];
  const value = withWrappers(owner);
  const { parent } = value;
  if (parent?.type === "CallExpression") {
    const callee = unwrap(parent.callee);
    const goesThroughList =
      callee.type === "MemberExpression" &&
      /^(?:forEach|map)$/.test(calleeName(parent) ?? "") &&
      isWrittenList(tree, callee.object);
    return parent.callee === value || goesThroughList ? [parent] : [];
  }
  const name = parent?.type === "VariableDeclarator" ? parent.id : owner.id;
  const binding = name && bindingOf(tree, name);
  return (binding ? usesOf(tree, binding) : []).flatMap((use) =>
    use.parent?.type === "CallExpression" && use.parent.callee === use ? use.parent : [],
  );
}

/** The class or the options that a hook belongs to. */
function builtByNest(owner: Node): Node | undefined {
  const member = isFunction(owner) ? owner.parent : owner;
  if (member?.type === "CallExpression")
    return calleeName(member) === "registerAs" ? member : undefined;
  if (!member || !("key" in member && "computed" in member)) return undefined;
  if (member !== owner && !NEST_HOOK.test(keyName(member) ?? "")) return undefined;
  if (member.type === "Property") return member;
  const declared = closest(member, isClass);
  return declared?.decorators.length ? declared : undefined;
}
