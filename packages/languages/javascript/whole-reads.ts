// Code that takes the environment as a whole: loops over it, and libraries that load settings.
import { isKeyShaped } from "#sources/key-names";
import type { Parse } from "../facts/schemas.js";
import type { KeyCollector } from "./collector.js";
import { environmentOf } from "./environment.js";
import { referenceOf } from "./references.js";
import { valueBehind } from "./scope.js";
import {
  type Call,
  calleeName,
  dottedName,
  memberChain,
  propertyValue,
  stringOf,
  unwrap,
  withWrappers,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";
import { isCopied } from "./unseen.js";

/** Calls that copy, compare, stub or start something, and take no setting from what they are given. */
const NO_LOADER =
  /^(?:node:|(?:assert|util|vitest|sinon|chai|lodash|remeda|ramda|es-toolkit|dotenv|zod|valibot|envalid|joi|class-transformer)\b|@(?:jest|playwright|dotenvx)\/)/;
/** Libraries whose `.env()` turns every variable into a setting. */
const ENV_METHOD_OWNERS = /^(?:nconf|yargs)\b/;

export function collectWholeReads(keys: KeyCollector, parses: ReadonlyMap<Call, Parse>): void {
  const { tree } = keys;
  const environment = [...environmentOf(tree).keys()].map(withWrappers);
  const prefixes = environment.some(isListed) ? testedPrefixes(tree) : [];
  for (const prefix of prefixes) keys.families.add(`${prefix}*`);
  if (prefixes.length > 0) {
    // The prefix says which names the loop's computed keys may be.
    const others = keys.unseenReads.filter(({ how }) => how !== "computed");
    keys.unseenReads.splice(0, Infinity, ...others);
  }
  for (const value of environment) {
    const { parent } = value;
    if (parent?.type === "NewExpression" && dottedName(parent.callee) === "Proxy") {
      keys.addUnseenRead(parent, "proxy");
    }
    if (parent?.type !== "CallExpression" || parent.callee === value) continue;
    if (dottedName(parent.callee) === "Object.entries") {
      if (prefixes.length === 0 && !isOnlyCopied(tree, parent)) keys.addUnseenRead(parent, "loop");
    } else if (!parses.get(parent)?.fields.length) addLoader(keys, parent, libraryOf(tree, parent));
  }
  for (const { parent: member } of tree.identifiers("env")) {
    const call = member?.parent;
    if (call?.type !== "CallExpression" || call.callee !== member) continue;
    const from = libraryOf(tree, call);
    if (ENV_METHOD_OWNERS.test(from ?? "")) addLoader(keys, call, from);
  }
}

function isListed({ parent }: Node): boolean {
  if (parent?.type === "ForInStatement") return true;
  return parent?.type === "CallExpression" && /^(?:keys|entries)$/.test(calleeName(parent) ?? "");
}

/** From `name.startsWith("APP_")` and `/^APP_/`. */
function testedPrefixes(tree: ScriptTree): string[] {
  const given = tree.nodes("CallExpression").map((call) => {
    const [first] = calleeName(call) === "startsWith" ? call.arguments : [];
    return first && stringOf(valueBehind(tree, first));
  });
  const matched = tree
    .nodes("Literal")
    .map((node) => ("regex" in node ? /^\^(\w+_)/.exec(node.regex.pattern)?.[1] : undefined));
  return [...given, ...matched].filter((text): text is string => isKeyShaped(text ?? ""));
}

/** Whether the entries only make another object with the same names, such as a child's environment. */
function isOnlyCopied(tree: ScriptTree, entries: Call): boolean {
  let node: Node = entries;
  const callbacks: Node[] = [];
  while (
    node.parent?.type === "MemberExpression" &&
    node.parent.parent?.type === "CallExpression"
  ) {
    node = node.parent.parent;
    if (!/^(?:filter|sort|toSorted)$/.test(calleeName(node) ?? ""))
      callbacks.push(...node.arguments);
  }
  const { parent } = withWrappers(node);
  const isObject = parent?.type === "CallExpression" && calleeName(parent) === "fromEntries";
  if (isObject && callbacks.length === 0) return true;
  const takers = parent?.type === "ForOfStatement" ? [parent.left] : callbacks;
  const pair = takers
    .flatMap((taker) => [...tree.descendants(taker)])
    .find((each) => each.type === "ArrayPattern");
  const [name, value] = pair?.elements ?? [];
  return !!name && (!value || isCopied(tree, name));
}

/** The module that a call, or the chain of calls that it ends, is imported from. */
function libraryOf(tree: ScriptTree, call: Call): string | undefined {
  let callee: Node = call.callee;
  for (let steps = 0; steps < 50; steps++) {
    const from = referenceOf(tree, callee)?.from;
    const root = valueBehind(tree, memberChain(callee).root);
    if (from !== undefined || root.type !== "CallExpression") {
      return from ?? referenceOf(tree, root)?.from;
    }
    if (dottedName(root.callee) === "require") return stringOf(root.arguments[0]);
    callee = root.callee;
  }
  return undefined;
}

function addLoader(keys: KeyCollector, call: Call, from: string | undefined): void {
  if (from === undefined || NO_LOADER.test(from)) return;
  const [prefix] = call.arguments.flatMap((argument) => {
    const isPrefix = from.startsWith("yargs") && stringOf(argument) !== undefined;
    const option = propertyValue(argument, "prefix") ?? propertyValue(argument, "envPrefix");
    const node = isPrefix ? argument : option;
    return (node && stringOf(valueBehind(keys.tree, unwrap(node)))) || [];
  });
  if (prefix) keys.families.add(`${prefix.toUpperCase()}*`);
  else keys.addUnseenRead(call.callee, "loader", from);
}
