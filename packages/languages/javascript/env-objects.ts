// Object literals whose properties become someone's environment.
import type { Assignment } from "#sources/facts";
import { isKeyShaped } from "#sources/key-names";
import type { ChildStart } from "../facts/script.js";
import { assignmentOf, assignmentTo } from "./assignments.js";
import type { KeyCollector } from "./collector.js";
import { environmentOf } from "./environment.js";
import { type Binding, bindingOf, functionOf, initialValue, usesOf } from "./scope.js";
import {
  calleeName,
  dottedName,
  type FunctionNode,
  isConditional,
  isFunction,
  keyName,
  memberName,
  stringOf,
  unwrap,
  withWrappers,
} from "./syntax.js";
import type { Node, NodeOf, ScriptTree } from "./tree.js";

const VIA = "env object";
const ENV_OPTIONS = /^(?:env|environment|environmentVariables)$/;
const DEFINED_KEY = /^(?:process\.env|import\.meta\.env)\.(\w+)$/;

/** What is true of every key of an env object. */
type Context = Pick<Assignment, "holder" | "conditional">;

const OWN: Context = { holder: "process.env" };

export function collectEnvObjects(keys: KeyCollector): void {
  for (const [node, context] of partsOfEnvObjects(keys.tree, startingPoints(keys.tree))) {
    if (node.type === "ObjectExpression") collectObject(keys, node, context);
    else if (node.type === "Identifier") collectLaterWrites(keys, node, context);
  }
  collectDefines(keys);
}

/** What the `env` option of a child process gives it. */
export function environmentGivenBy(
  tree: ScriptTree,
  value: Node,
): Pick<ChildStart, "groups" | "inherits" | "isOpen"> {
  const environment = environmentOf(tree);
  const parts = [...partsOfEnvObjects(tree, [[unwrap(value), {}]]).keys()];
  const ends = parts.filter(
    (node) => node.type !== "ObjectExpression" && sourcesOf(tree, node).length === 0,
  );
  const isOpen = ends.some((node) => !environment.has(node) && node.type !== "Literal");
  return {
    groups: parts.filter(({ type }) => type === "ObjectExpression").map(({ start }) => start),
    inherits: ends.some((node) => environment.has(node)),
    ...(isOpen && { isOpen }),
  };
}

function partsOfEnvObjects(tree: ScriptTree, roots: Iterable<[Node, Context]>): Map<Node, Context> {
  const found = new Map<Node, Context>();
  for (const root of roots) {
    const pending = [root];
    for (const [node, outer] of pending) {
      if (found.has(node)) continue;
      const context = { ...outer, ...(isConditional(node) && { conditional: true as const }) };
      found.set(node, context);
      for (const source of sourcesOf(tree, node)) pending.push([unwrap(source), context]);
    }
  }
  return found;
}

/** Those that say where the object goes come first. */
function* startingPoints(tree: ScriptTree): Generator<[Node, Context]> {
  const environment = [...environmentOf(tree).keys()];
  for (const property of tree.nodes("Property")) {
    const isOption = ENV_OPTIONS.test(keyName(property) ?? "");
    if (isOption && property.parent?.type === "ObjectExpression") {
      yield [unwrap(property.value), { holder: holderOf(tree, property.value) }];
    }
  }
  for (const value of environment.map(withWrappers)) {
    const { parent } = value;
    const isOwn = dottedName(value) === OWN.holder;
    if (parent?.type === "AssignmentExpression" && parent.left === value)
      yield [unwrap(parent.right), isOwn ? OWN : {}];
    if (parent?.type === "CallExpression" && isAssign(parent))
      yield [parent, isOwn && parent.arguments[0] === value ? OWN : {}];
  }
  for (const call of tree.nodes("CallExpression")) {
    const [first, second, third] = call.arguments;
    if (first && calleeName(call) === "mockedEnv") yield [unwrap(first), OWN];
    if (!first || dottedName(first) !== "process" || stringOf(second) !== "env") continue;
    // `jest.replaceProperty(process, "env", {...})`, or `sinon.stub(process, "env").value({...})`.
    const chained = call.parent?.parent;
    const object = third ?? (chained?.type === "CallExpression" ? chained.arguments[0] : undefined);
    if (object) yield [unwrap(object), OWN];
  }
  for (const node of environment) {
    if (node.type === "ObjectExpression" && !isSchemaInput(node)) yield [node, {}];
  }
}

/** The properties that lead to a value, through calls, spreads and the variables that hold them. */
function holderOf(tree: ScriptTree, value: Node): string {
  const path: string[] = [];
  const seen = new Set<Node>();
  for (let node: Node | null | undefined = value; node && !seen.has(node);) {
    seen.add(node);
    const parent: Node | null | undefined = node.parent;
    if (parent?.type === "Property") path.unshift(keyName(parent) ?? "*");
    else if (parent?.type === "ArrayExpression" && parent.parent?.type !== "SpreadElement")
      path.unshift("*");
    const binding: Binding | undefined =
      parent?.type === "VariableDeclarator" ? bindingOf(tree, parent.id) : undefined;
    node = binding ? usesOf(tree, binding).find(isHeld) : parent;
  }
  return path.join(".");
}

function isHeld(use: Node): boolean {
  return /^(?:Property|ArrayExpression|SpreadElement|ConditionalExpression)$/.test(
    withWrappers(use).parent?.type ?? "",
  );
}

/** t3-env's `runtimeEnv` hands values to a schema, not to a process. */
function isSchemaInput({ parent }: Node): boolean {
  return parent?.type === "Property" && /runtimeEnv/.test(keyName(parent) ?? "");
}

function isAssign(call: NodeOf<"CallExpression">): boolean {
  return dottedName(call.callee) === "Object.assign";
}

/** The expressions that a value is made from. */
function sourcesOf(tree: ScriptTree, node: Node): Node[] {
  switch (node.type) {
    case "ObjectExpression":
      return node.properties.flatMap((p) => (p.type === "SpreadElement" ? [p.argument] : []));
    case "ConditionalExpression":
      return [node.consequent, node.alternate];
    case "LogicalExpression":
      return [node.left, node.right];
    case "AwaitExpression":
      return [node.argument];
    case "Identifier": {
      const initial = initialValue(bindingOf(tree, node));
      return initial ? [initial] : [];
    }
    case "CallExpression": {
      const callee = functionOf(bindingOf(tree, node.callee));
      if (callee) return returnedBy(tree, callee);
      return isAssign(node) ? node.arguments : [];
    }
    default:
      return [];
  }
}

export function returnedBy(tree: ScriptTree, { body }: FunctionNode): Node[] {
  if (body?.type !== "BlockStatement") return body ? [body] : [];
  return [...tree.descendants(body, (node) => !isFunction(node))].flatMap((node) =>
    node.type === "ReturnStatement" && node.argument ? [node.argument] : [],
  );
}

function collectObject(
  keys: KeyCollector,
  object: NodeOf<"ObjectExpression">,
  context: Context,
): void {
  // Other things are called `env` too, and their properties are not in upper case.
  const isCertain = environmentOf(keys.tree).has(object) || /\bnext\.config\./.test(keys.tree.file);
  const inherited = object.properties.findLast(
    (it) => it.type === "SpreadElement" && dottedName(it.argument) === OWN.holder,
  );
  for (const property of object.properties) {
    if (property.type !== "Property") continue;
    const name = keyName(property);
    if (name !== undefined && !isCertain && !isKeyShaped(name)) continue;
    keys.addProperty(property, {
      role: "set",
      via: VIA,
      group: object.start,
      ...assignmentOf(keys.tree, property.key, property.value),
      ...(inherited && inherited.start > property.start && { isDefault: true }),
      ...context,
    });
    keys.addValue(property.value);
  }
}

/** `childEnv.KEY = value`, on an object that is later given to a child. */
function collectLaterWrites(keys: KeyCollector, name: Node, context: Context): void {
  const binding = bindingOf(keys.tree, name);
  const initial = initialValue(binding);
  if (!binding || !initial || unwrap(initial).type !== "ObjectExpression") return;
  for (const { parent: member } of usesOf(keys.tree, binding)) {
    const assignment = member?.parent;
    if (member?.type !== "MemberExpression" || assignment?.type !== "AssignmentExpression")
      continue;
    if (assignment.left !== member || !isKeyShaped(memberName(member) ?? "KEY")) continue;
    keys.addProperty(
      { key: member.property, computed: member.computed },
      {
        role: "set",
        via: VIA,
        group: unwrap(initial).start,
        ...assignmentTo(keys.tree, member),
        ...context,
      },
    );
    keys.addValue(assignment.right);
  }
}

/** A bundler's `define: { "process.env.KEY": value }`. */
function collectDefines(keys: KeyCollector): void {
  for (const property of keys.tree.nodes("Property")) {
    const key = DEFINED_KEY.exec(stringOf(property.key) ?? "")?.[1];
    if (key === undefined) continue;
    const end = property.key.end - 1;
    const span = keys.tree.lines.span(end - key.length, end);
    keys.sites.push({ key, ...span, role: "set", via: "define", group: property.parent?.start });
    keys.addValue(property.key);
    keys.addValue(property.value);
  }
}
