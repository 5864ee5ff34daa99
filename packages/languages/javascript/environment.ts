// Finds every expression that is the environment, or a copy of it, by following values forward
// from the few places where it comes from.
import { referenceOf } from "./references.js";
import { type Binding, bindingOf, functionOf, isGlobal, usesOf } from "./scope.js";
import {
  type Call,
  calleeName,
  closest,
  dottedName,
  isFunction,
  memberChain,
  memberName,
  nameOf,
  withWrappers,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";

/** Modules whose `env` export is the environment. */
export const ENV_MODULES =
  /^(?:(?:node:)?process|bun|std-env|cloudflare:workers|\$env\/dynamic\/\w+)$/;
const GLOBAL_OBJECTS = ["globalThis", "global", "window", "self"];
const HOSTS = ["process", "Bun", "Deno", "Netlify"];

/** Each expression or pattern that holds the environment, with the name of its source. */
export function environmentOf(tree: ScriptTree): ReadonlyMap<Node, string> {
  return tree.memo(followEnvironment);
}

function followEnvironment(tree: ScriptTree): ReadonlyMap<Node, string> {
  const found = new Map<Node, string>(sources(tree));
  // A Map's iterator reaches entries that are added on the way.
  for (const [node, via] of found) {
    for (const next of receivers(tree, node)) if (!found.has(next)) found.set(next, via);
  }
  return found;
}

function* sources(tree: ScriptTree): Generator<[Node, string]> {
  for (const member of tree.nodes("MemberExpression")) {
    const via = memberName(member) === "env" && sourceName(tree, member);
    if (via) yield [member, via];
  }
  for (const identifier of tree.identifiers("env")) {
    for (const node of namedSource(tree, identifier)) yield [node, "process.env"];
  }
  for (const type of tree.identifiers("ProcessEnv")) {
    const annotation = closest(type, (node): node is Node => node.type === "TSTypeAnnotation");
    const annotated = annotation?.parent;
    const isWhole =
      annotation && /^:\s*(?:\w+<)?(?:NodeJS\.)?ProcessEnv\b(?!\[)/.test(tree.textOf(annotation));
    if (!isWhole || !annotated) continue;
    for (const node of boundTo(tree, annotated)) yield [node, "process.env"];
    const { parent } = annotated;
    if (parent?.type === "VariableDeclarator" && parent.init) yield [parent.init, "process.env"];
  }
  for (const { parent } of tree.identifiers("loadEnv")) {
    if (parent?.type === "CallExpression" && referenceOf(tree, parent.callee)?.from === "vite") {
      yield [parent, "loadEnv"];
    }
  }
}

/** `process.env` and its kin, if that is what a member called `env` is. */
function sourceName(tree: ScriptTree, member: Node): string | undefined {
  const { root, path } = memberChain(member);
  if (root.type === "MetaProperty") return path.length === 1 ? "import.meta.env" : undefined;
  const isGlobalObject = GLOBAL_OBJECTS.some((name) => isGlobal(tree, root, name));
  const host = HOSTS.find((name) =>
    isGlobalObject
      ? path.length === 2 && path[0] === name
      : path.length === 1 && isHost(tree, root, name),
  );
  if (host) return `${host}.env`;
  return isImportedEnv(tree, member) ? "process.env" : undefined;
}

/** The global, or a variable that is taken from it: `const { process } = globalThis`. */
function isHost(tree: ScriptTree, node: Node, name: string): boolean {
  const declaration = bindingOf(tree, node)?.declaration;
  if (declaration?.type !== "VariableDeclarator" || !declaration.init) {
    return isGlobal(tree, node, name);
  }
  const { root, path } = memberChain(declaration.init);
  const steps = [...path, ...(bindingOf(tree, node)?.path ?? ["?"])].join(".");
  return steps === ""
    ? isGlobal(tree, root, name)
    : steps === name && GLOBAL_OBJECTS.some((object) => isGlobal(tree, root, object));
}

function isImportedEnv(tree: ScriptTree, node: Node): boolean {
  const reference = referenceOf(tree, node);
  const path = reference?.path.join(".");
  return ENV_MODULES.test(reference?.from ?? "") && (path === "env" || path === "default.env");
}

/** What `import { env } from "node:process"` and `const { env } = process` bind. */
function namedSource(tree: ScriptTree, identifier: Node): Node[] {
  const { parent } = identifier;
  if (parent?.type === "ImportSpecifier" && parent.imported === identifier) {
    return isImportedEnv(tree, parent.local) ? boundTo(tree, parent.local) : [];
  }
  if (parent?.type !== "Property" || parent.key !== identifier) return [];
  const declarator = parent.parent?.parent;
  if (declarator?.type !== "VariableDeclarator" || declarator.id !== parent.parent) return [];
  const owner = declarator.init && memberChain(declarator.init);
  if (!owner || !declarator.init) return [];
  const isOwner =
    owner.root.type === "MetaProperty" ||
    (owner.path.length === 0 && HOSTS.some((name) => isHost(tree, owner.root, name))) ||
    ENV_MODULES.test(referenceOf(tree, declarator.init)?.from ?? "");
  return isOwner ? boundTo(tree, parent.value) : [];
}

/** Where the value of an expression goes next. */
export function receivers(tree: ScriptTree, node: Node): Node[] {
  if (node.type === "ObjectPattern") {
    const rest = node.properties.at(-1);
    return rest?.type === "RestElement" ? boundTo(tree, rest.argument) : [];
  }
  const value = withWrappers(node);
  const { parent } = value;
  switch (parent?.type) {
    case "VariableDeclarator":
      return parent.init === value ? boundTo(tree, parent.id) : [];
    case "AssignmentPattern":
    case "AssignmentExpression":
      return parent.right === value ? boundTo(tree, parent.left) : [];
    case "PropertyDefinition":
      return sameMembers(tree, `this.${nameOf(parent.key) ?? ""}`);
    case "LogicalExpression":
      return parent.operator === "&&" && parent.left === value ? [] : [parent];
    case "ConditionalExpression":
      return parent.test === value ? [] : [parent];
    case "SpreadElement":
      return parent.parent?.type === "ObjectExpression" ? [parent.parent] : [];
    case "MemberExpression":
      return memberName(parent) === "toObject" && parent.parent ? [parent.parent] : [];
    case "CallExpression":
      return parent.callee === value ? [] : passedOn(tree, parent, value);
    case "ReturnStatement":
    case "ArrowFunctionExpression":
      return callsOf(tree, closest(value, isFunction));
    default:
      return [];
  }
}

function passedOn(tree: ScriptTree, call: Call, argument: Node): Node[] {
  if (
    /^(?:Object\.(?:assign|freeze|create)|structuredClone)$/.test(dottedName(call.callee) ?? "")
  ) {
    return [call];
  }
  const callee = functionOf(bindingOf(tree, call.callee));
  const parameter = callee?.params[(call.arguments as Node[]).indexOf(argument)];
  return parameter ? boundTo(tree, parameter) : [];
}

function callsOf(tree: ScriptTree, declared: Node | undefined): Node[] {
  const owner = declared?.type === "FunctionDeclaration" ? declared : declared?.parent;
  const binding = owner && "id" in owner && owner.id ? bindingOf(tree, owner.id) : undefined;
  if (!binding || functionOf(binding) !== declared) return [];
  return usesOf(tree, binding).flatMap(({ parent, name }) =>
    parent?.type === "CallExpression" && calleeName(parent) === name ? [parent] : [],
  );
}

/** The places that hold a value once it is bound to this target. */
export function boundTo(tree: ScriptTree, target: Node): Node[] {
  if (target.type === "ObjectPattern") return [target];
  if (target.type === "AssignmentPattern") return boundTo(tree, target.left);
  if (target.type === "TSParameterProperty") return boundTo(tree, target.parameter);
  if (target.type === "PropertyDefinition")
    return sameMembers(tree, `this.${nameOf(target.key) ?? ""}`);
  if (target.type === "MemberExpression") return sameMembers(tree, tree.textOf(target));
  const binding = bindingOf(tree, target);
  if (!binding) return [];
  const asField = isParameterProperty(binding)
    ? sameMembers(tree, `this.${binding.identifier.name}`)
    : [];
  return [...usesOf(tree, binding), ...asField];
}

function isParameterProperty({ identifier: { parent } }: Binding): boolean {
  return [parent, parent?.parent].some((node) => node?.type === "TSParameterProperty");
}

function sameMembers(tree: ScriptTree, text: string): Node[] {
  if (!text.startsWith("this.")) return [];
  return tree
    .nodes("MemberExpression")
    .filter((member) => member.object.type === "ThisExpression" && tree.textOf(member) === text);
}
