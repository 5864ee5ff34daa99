// Reads and writes of the environment itself.
import type { Assignment } from "#sources/facts";
import { isKeyShaped } from "#sources/key-names";
import type { Access } from "../facts/script.js";
import { assignmentOf, assignmentTo } from "./assignments.js";
import type { KeyCollector } from "./collector.js";
import { environmentOf } from "./environment.js";
import {
  type Call,
  calleeName,
  defaultOf,
  keyName,
  type Member,
  memberName,
  stringOf,
  withWrappers,
} from "./syntax.js";
import type { Node } from "./tree.js";
import { throwsWithout, whenUnset } from "./unset.js";

/** Methods of `Deno.env` and of any object, which are no keys. */
const METHOD_ROLES = new Map<string, Access["role"]>([
  ["get", "read"],
  ["has", "read"],
  ["hasOwnProperty", "read"],
  ["set", "set"],
  ["delete", "set"],
]);
/** Functions that take an object, the name of a property and, often, its new value. */
const PROPERTY_SETTERS = /^(?:set|stub|define|replace|delete|mock|property|unset)/;
const KEY_SETTERS = /^(?:stubEnv|exportVariable)$/;
/** Modules that export each key by its name. */
const KEY_MODULES = /^(?:\$env\/static\/\w+|astro:env\/(?:client|server))$/;
const KEY_DECORATORS = /^(?:From)?Env(?:Var)?$/;
const ENV_INTERFACES = /^(?:ProcessEnv|ImportMetaEnv)$/;

export function collectAccesses(keys: KeyCollector): void {
  for (const [node, via] of environmentOf(keys.tree)) {
    if (node.type === "ObjectPattern") collectPattern(keys, node.properties, via);
    else collectUse(keys, withWrappers(node), via);
  }
  for (const call of keys.tree.nodes("CallExpression")) {
    const [key, value] = call.arguments;
    const via = calleeName(call) ?? "";
    if (!key || !KEY_SETTERS.test(via)) continue;
    keys.addExpression(key, { role: "set", via, ...assignmentOf(keys.tree, key, value) });
    keys.addValue(value);
  }
  for (const { expression } of keys.tree.nodes("Decorator")) {
    const isRead =
      expression.type === "CallExpression" && KEY_DECORATORS.test(calleeName(expression) ?? "");
    const [key] = isRead ? expression.arguments : [];
    if (key) keys.addExpression(key, { role: "read", via: "decorator" });
  }
  collectImportedKeys(keys);
  collectInterfaces(keys);
}

function collectPattern(keys: KeyCollector, properties: readonly Node[], via: string): void {
  for (const property of properties) {
    if (property.type !== "Property") continue;
    const fallback = property.value.type === "AssignmentPattern" ? property.value.right : undefined;
    keys.addProperty(property, {
      role: "read",
      via,
      ...(fallback
        ? { optional: true, default: defaultOf(fallback) }
        : throwsWithout(keys.tree, property.value)),
    });
    keys.addValue(fallback);
  }
}

function collectUse(keys: KeyCollector, environment: Node, via: string): void {
  const { parent } = environment;
  if (parent?.type === "MemberExpression" && parent.object === environment) {
    collectMember(keys, parent, via);
  } else if (parent?.type === "BinaryExpression" && parent.operator === "in") {
    if (parent.right === environment) keys.addExpression(parent.left, { role: "read", via });
  } else if (parent?.type === "CallExpression" && parent.arguments[0] === environment) {
    keys.setsAnyKey ||= /^(?:assign|populate|defaults|merge)$/.test(calleeName(parent) ?? "");
    collectPropertyCall(keys, parent, via);
  } else if (parent?.type === "AssignmentExpression")
    keys.setsAnyKey ||= parent.left === environment;
}

function collectMember(keys: KeyCollector, member: Member, via: string): void {
  const access = withWrappers(member);
  const { parent } = access;
  if (parent?.type === "CallExpression" && parent.callee === access) {
    const role = METHOD_ROLES.get(memberName(member) ?? "");
    const [key, value] = parent.arguments;
    if (role && key)
      keys.addExpression(key, {
        role,
        via,
        ...(role === "set" && assignmentBy(keys, parent, key, value)),
      });
    keys.addValue(value);
    return;
  }
  const isAssigned = parent?.type === "AssignmentExpression" && parent.left === access;
  const assignment = assignmentTo(keys.tree, access);
  keys.addProperty(
    { key: member.property, computed: member.computed },
    assignment
      ? { role: "set", via, ...assignment }
      : { role: "read", via, ...whenUnset(keys.tree, access) },
  );
  // What it is given, defaulted to or compared with is a value.
  if (parent && "left" in parent && "right" in parent) {
    const other = parent.left === access ? parent.right : parent.left;
    if (isAssigned || stringOf(other) !== undefined) keys.addValue(other);
  }
}

/** `Object.hasOwn(process.env, "K")`, `sinon.stub(process.env, "K")` and the like. */
function collectPropertyCall(keys: KeyCollector, call: Call, via: string): void {
  const [, key, value] = call.arguments;
  const name = calleeName(call) ?? "";
  const role = PROPERTY_SETTERS.test(name) ? "set" : "read";
  const isAccess = role === "set" || /^(?:get|has|hasOwn|call)$/.test(name);
  if (!key || !(isAccess || isKeyShaped(stringOf(key) ?? ""))) return;
  keys.addExpression(key, {
    role,
    via,
    ...(role === "set" && assignmentBy(keys, call, key, value)),
  });
  if (role === "set") keys.addValue(value);
}

function assignmentBy(keys: KeyCollector, call: Call, key: Node, value?: Node): Assignment {
  const deletes = /^(?:delete|unset)/.test(calleeName(call) ?? "");
  return { ...assignmentOf(keys.tree, key, value), ...(deletes && { deletes }) };
}

function collectImportedKeys(keys: KeyCollector): void {
  for (const { source, specifiers } of keys.tree.nodes("ImportDeclaration")) {
    if (!KEY_MODULES.test(source.value)) continue;
    for (const specifier of specifiers) {
      if (specifier.type !== "ImportSpecifier") continue;
      const key = keyName({ key: specifier.imported, computed: false }) ?? "";
      if (isKeyShaped(key)) keys.addName(specifier.imported, key, { role: "read", via: "import" });
    }
  }
}

function collectInterfaces(keys: KeyCollector): void {
  for (const { id, body, parent } of keys.tree.nodes("TSInterfaceDeclaration")) {
    const module = parent?.parent?.type === "TSModuleDeclaration" ? stringOf(parent.parent.id) : "";
    if (!ENV_INTERFACES.test(id.name) && !(id.name === "Env" && module === "bun")) continue;
    for (const member of body.body) {
      if (member.type !== "TSPropertySignature") continue;
      keys.addName(member.key, keyName(member) ?? "", {
        role: "declare",
        via: "interface",
        group: body.start,
      });
      keys.addValue(member.typeAnnotation?.typeAnnotation);
    }
  }
}
