// Places in a file where a name from an import does not do what a literal does.
import { referenceOf } from "#languages/javascript/references";
import { bindingOf, usesOf } from "#languages/javascript/scope";
import {
  type Call,
  calleeName,
  closest,
  dottedName,
  isFunction,
  memberChain,
  withWrappers,
} from "#languages/javascript/syntax";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import { type Constant, keysOf } from "#model/keys/keys";
import { MOCK_FUNCTIONS } from "#model/modules/mocks";
import { resolveSymbol } from "#model/modules/symbols";
import type { Registry } from "#model/registry";
import { blockOf } from "./blocks.js";
import { syntaxOfConstant } from "./declaration.js";
import type { Hazard } from "./hazard-messages.js";
import { isTypeScript } from "./loads.js";
import { nodeAt } from "./spelling.js";

export interface Use {
  node: Node;
  key: string;
  via: string;
  constant: Constant;
}

/** Browser drivers and worker pools, which run a function's text. */
const SERIALISING =
  /^(?:evaluate(?:Handle|All|OnNewDocument)?|\$\$?eval|waitForFunction|addInitScript|execute(?:Async)?Script|executeAsync|ClientFunction)$/;
const SERIALISING_IN_FULL = /^(?:browser\.execute|cy\.origin|pool\.exec|String)$/;
const ASSERTION = /^(?:to[A-Z]\w*|(?:not)?(?:deep)?(?:strict)?equals?|assertEquals|eql?|is)$/i;

export function hazardOfUse(registry: Registry, tree: ScriptTree, use: Use): Hazard | undefined {
  // Astro leaves a script with any attribute as it is, for the browser.
  if (tree.file.endsWith(".astro") && /\s\w/.test(blockOf(tree, use.node).tag ?? "")) {
    return { id: "classicScript" };
  }
  if (isPinned(registry, tree, use)) return { id: "pinned" };
  if (needsLiteral(registry, tree, use)) return { id: "needsLiteral" };
  return movedCode(tree, use.node);
}

/** Code that runs before the imports or away from them, itself or through a function's name. */
function movedCode(tree: ScriptTree, start: Node): Hazard | undefined {
  const places = new Set([start]);
  for (const place of places) {
    for (let node = place; node.parent; node = node.parent) {
      const { parent } = node;
      const name =
        parent.type === "CallExpression" && parent.callee !== node && dottedName(parent.callee);
      if (name && MOCK_FUNCTIONS[name] === "hoisted") return { id: "hoisted", data: { name } };
      if (!isFunction(node)) continue;
      const id = node.id ?? (parent.type === "VariableDeclarator" ? parent.id : undefined);
      const binding = id ? bindingOf(tree, id) : undefined;
      const uses = binding ? usesOf(tree, binding) : [];
      if ([node, ...uses].some(isSerialised)) return { id: "serialised" };
      for (const named of uses) places.add(named);
    }
  }
  return undefined;
}

function isSerialised(value: Node): boolean {
  const node = withWrappers(value);
  const { parent } = node;
  if (parent?.type === "TemplateLiteral") return parent.parent?.type !== "TaggedTemplateExpression";
  if (parent?.type === "MemberExpression") return memberChain(parent).path.at(-1) === "toString";
  // `chrome.scripting.executeScript({ func })`.
  const call = parent?.type === "Property" ? parent.parent?.parent : parent;
  if (call?.type !== "CallExpression" || call.callee === node) return false;
  return (
    SERIALISING.test(calleeName(call) ?? "") ||
    SERIALISING_IN_FULL.test(dottedName(call.callee) ?? "")
  );
}

/** `expect(CONSTANT).toBe("KEY")` guards the public name, and could not fail once rewritten. */
function isPinned(registry: Registry, tree: ScriptTree, { node, constant }: Use): boolean {
  const call = closest(
    node,
    (outer): outer is Node => outer.type === "CallExpression" || isFunction(outer),
  );
  if (call?.type !== "CallExpression") return false;
  if (calleeName(call)?.endsWith("InlineSnapshot")) return true;
  const outer = calleeName(call) === "expect" ? closest(call, isCall) : call;
  if (!outer || !ASSERTION.test(calleeName(outer) ?? "")) return false;
  const { root } = memberChain(outer.callee);
  return [...outer.arguments, ...(isCall(root) ? root.arguments : [])].some((argument) => {
    const reference = referenceOf(tree, argument);
    const symbol = reference && resolveSymbol(registry, tree.file, reference);
    return symbol?.file === constant.file && `${constant.name}.`.startsWith(`${symbol.name}.`);
  });
}

function isCall(node: Node): node is Call {
  return node.type === "CallExpression";
}

function needsLiteral(registry: Registry, tree: ScriptTree, use: Use): boolean {
  const { parent } = use.node;
  // A compiler that sees one file at a time takes any other initialiser for a number.
  if (withWrappers(use.node).parent?.type === "TSEnumMember") return true;
  if (
    parent?.type === "PropertyDefinition" &&
    parent.key === use.node &&
    parent.decorators.length > 0
  )
    return true;
  if (!isTypeScript(tree.file)) return false;
  const { isLiteralType, narrows } = syntaxOfConstant(registry, use.constant);
  if (!isLiteralType && (use.via === "schema" || use.via === "string")) return true;
  return !narrows && isNarrowed(registry, tree, use);
}

/** Whether a function tests a key and then reads it again, as in `if (env.KEY) use(env.KEY)`. */
function isNarrowed(registry: Registry, tree: ScriptTree, { node, key }: Use): boolean {
  const scope = closest(node, isFunction);
  const reads = keysOf(registry)
    .inFile(tree.file)
    .filter((place) => place.key === key && place.role === "read")
    .flatMap((place) => nodeAt(tree, place) ?? [])
    .filter((read) => closest(read, isFunction) === scope);
  return reads.includes(node) && reads.slice(0, -1).some(isTested);
}

function isTested(start: Node): boolean {
  for (let node = start; node.parent && !isFunction(node); node = node.parent) {
    const { parent } = node;
    if ("test" in parent && parent.test === node) return true;
    if (parent.type === "LogicalExpression" && parent.operator === "&&" && parent.left === node)
      return true;
  }
  return false;
}
