// Whether loading a module does more than define things.
import { environmentOf } from "#languages/javascript/environment";
import { commonJsExport, loadedSpecifier, referenceOf } from "#languages/javascript/references";
import { bindingOf } from "#languages/javascript/scope";
import {
  type Call,
  calleeName,
  dottedName,
  isFunction,
  memberChain,
  unwrap,
} from "#languages/javascript/syntax";
import type { Node, NodeOf, ScriptTree } from "#languages/javascript/tree";

const PURE_GLOBAL =
  /^(?:Object\.(?:freeze|seal|keys|values|entries|fromEntries|create)|Symbol(?:\.for)?|Array\.(?:from|of|isArray)|JSON\.(?:parse|stringify)|Math\.(?!random)\w+|Number(?:\.\w+)?|String(?:\.raw)?|Boolean|BigInt|parseInt|parseFloat|RegExp|(?:Weak)?(?:Map|Set)|\w*Error|URL|Text(?:En|De)coder|\w*Array)$/;
const PURE_METHOD =
  /^(?:map|flatMap|flat|filter|find|some|every|includes|concat|slice|join|split|trim|repeat|replace|replaceAll|to(?:Lower|Upper)Case|toSorted|toString|pad(?:Start|End))$/;
const PURE_BUILTIN =
  /^(?:node:)?(?:path(?:\/\w+)?\W|url\W|util\W+(?:default\.)?promisify$|module\W+createRequire$)/;
const ALWAYS_AN_EFFECT = new Set([
  "AwaitExpression",
  "Decorator",
  "ImportExpression",
  "ThrowStatement",
  "UpdateExpression",
]);

/** The first thing that a module does as it loads, not counting what it imports. */
export function firstEffect(tree: ScriptTree): Node | undefined {
  const environment = environmentOf(tree);
  for (const node of tree.descendants(tree.program, runsAtOnce)) {
    // A value that is read now misses what a test or dotenv sets later.
    if (environment.has(node)) return node;
    if (isEffect(tree, node)) return node;
  }
  return undefined;
}

/** The module's `"use client"` or `"use server"`. */
export function clientOrServer({ program }: ScriptTree): string | undefined {
  return program.body
    .map((node) => ("directive" in node ? node.directive : undefined))
    .find((directive): directive is string => /^use (?:client|server)$/.test(directive ?? ""));
}

/** A function that is passed to a pure call, such as `map`, runs with it. */
function runsAtOnce(node: Node): boolean {
  if (isFunction(node)) return node.parent?.type === "CallExpression";
  return node.type !== "PropertyDefinition" || node.static;
}

function isEffect(tree: ScriptTree, node: Node): boolean {
  switch (node.type) {
    case "CallExpression":
    case "NewExpression":
      return !isPureCall(tree, node);
    case "TaggedTemplateExpression":
      return dottedName(node.tag) !== "String.raw";
    case "AssignmentExpression":
      return commonJsExport(tree, node.left) === undefined;
    case "UnaryExpression":
      return node.operator === "delete";
    case "PropertyDefinition":
      return node.decorators.length > 0;
    default:
      return ALWAYS_AN_EFFECT.has(node.type);
  }
}

function isPureCall(tree: ScriptTree, call: Call | NodeOf<"NewExpression">): boolean {
  if (loadedSpecifier(tree, call) !== undefined || isMarkedPure(tree, call)) return true;
  const name = dottedName(call.callee) ?? "";
  if (!bindingOf(tree, memberChain(call.callee).root)) {
    const [first] = call.arguments;
    if (name === "Object.defineProperty") return Boolean(first && commonJsExport(tree, first));
    if (PURE_GLOBAL.test(name)) return true;
  }
  const { from, path = [] } = referenceOf(tree, call.callee) ?? {};
  if (from !== undefined && PURE_BUILTIN.test(`${from} ${path.join(".")}`)) return true;
  // A function that is passed by name may do anything.
  const isNamedCallback =
    /^(?:map|flatMap|filter|find|some|every)$/.test(calleeName(call) ?? "") &&
    call.arguments.some(
      (argument) => !isFunction(argument) && !PURE_GLOBAL.test(dottedName(argument) ?? ""),
    );
  const isMethod = unwrap(call.callee).type === "MemberExpression";
  return isMethod && PURE_METHOD.test(calleeName(call) ?? "") && !isNamedCallback;
}

function isMarkedPure({ text }: ScriptTree, { start }: Node): boolean {
  return /[@#]__PURE__\s*\*\/\s*$/.test(text.slice(Math.max(0, start - 40), start));
}
