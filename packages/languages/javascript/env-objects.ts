// Object literals whose properties become someone's environment.
import { isKeyShaped } from "#sources/key-names";
import type { KeyCollector } from "./collector.js";
import { environmentOf } from "./environment.js";
import { bindingOf, functionOf, initialValue, usesOf } from "./scope.js";
import {
  calleeName,
  dottedName,
  type FunctionNode,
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

export function collectEnvObjects(keys: KeyCollector): void {
  const { tree } = keys;
  const found = new Set(startingPoints(tree));
  for (const node of found) {
    if (node.type === "ObjectExpression") collectObject(keys, node);
    else if (node.type === "Identifier") collectLaterWrites(keys, node);
    for (const source of sourcesOf(tree, node)) found.add(unwrap(source));
  }
  collectDefines(keys);
}

function* startingPoints(tree: ScriptTree): Generator<Node> {
  for (const node of environmentOf(tree).keys()) {
    if (node.type === "ObjectExpression" && !isSchemaInput(node)) yield node;
    const value = withWrappers(node);
    const { parent } = value;
    if (parent?.type === "AssignmentExpression" && parent.left === value)
      yield unwrap(parent.right);
    if (parent?.type === "CallExpression" && isAssign(parent)) yield parent;
  }
  for (const property of tree.nodes("Property")) {
    const isOption = ENV_OPTIONS.test(keyName(property) ?? "");
    if (isOption && property.parent?.type === "ObjectExpression") yield unwrap(property.value);
  }
  for (const call of tree.nodes("CallExpression")) {
    const [first, second, third] = call.arguments;
    if (first && calleeName(call) === "mockedEnv") yield unwrap(first);
    if (!first || dottedName(first) !== "process" || stringOf(second) !== "env") continue;
    // `jest.replaceProperty(process, "env", {...})`, or `sinon.stub(process, "env").value({...})`.
    const chained = call.parent?.parent;
    const object = third ?? (chained?.type === "CallExpression" ? chained.arguments[0] : undefined);
    if (object) yield unwrap(object);
  }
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

function returnedBy(tree: ScriptTree, { body }: FunctionNode): Node[] {
  if (body?.type !== "BlockStatement") return body ? [body] : [];
  return [...tree.descendants(body, (node) => !isFunction(node))].flatMap((node) =>
    node.type === "ReturnStatement" && node.argument ? [node.argument] : [],
  );
}

function collectObject(keys: KeyCollector, object: NodeOf<"ObjectExpression">): void {
  // Other things are called `env` too, and their properties are not in upper case.
  const isCertain = environmentOf(keys.tree).has(object) || /\bnext\.config\./.test(keys.tree.file);
  for (const property of object.properties) {
    if (property.type !== "Property") continue;
    const name = keyName(property);
    if (name !== undefined && !isCertain && !isKeyShaped(name)) continue;
    keys.addProperty(property, { role: "set", via: VIA, group: object.start });
    keys.addValue(property.value);
  }
}

/** `childEnv.KEY = value`, on an object that is later given to a child. */
function collectLaterWrites(keys: KeyCollector, name: Node): void {
  const binding = bindingOf(keys.tree, name);
  const initial = initialValue(binding);
  if (!binding || !initial || unwrap(initial).type !== "ObjectExpression") return;
  for (const { parent: member } of usesOf(keys.tree, binding)) {
    const assignment = member?.parent;
    if (member?.type !== "MemberExpression" || assignment?.type !== "AssignmentExpression")
      continue;
    if (assignment.left !== member || !isKeyShaped(memberName(member) ?? "KEY")) continue;
    const access = { role: "set", via: VIA, group: unwrap(initial).start } as const;
    keys.addProperty({ key: member.property, computed: member.computed }, access);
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
