// Calls that may hand a key to a wrapper. Whether they do is known only across files.
import { isKeyShaped, isVariableName } from "#sources/key-names";
import type { Callee, KeyArgument, Slot } from "../facts/script.js";
import { type KeyCollector, nameSpan } from "./collector.js";
import { elementsOf, ITERATORS, type KeyValue, keyValuesOf } from "./key-values.js";
import { declaredPath, referenceOf } from "./references.js";
import { sureOwnerOf, throwsAt } from "./startup.js";
import {
  type Call,
  calleeName,
  defaultOf,
  keyName,
  memberChain,
  stringOf,
  unwrap,
} from "./syntax.js";
import type { Node, ScriptTree } from "./tree.js";
import { isCopied, isProxyTrap } from "./unseen.js";
import { whenUnset } from "./unset.js";

// Scope is slow to work out for every argument of every call, so names pick the likely ones.
const KEY_HOLDER = /[Kk]ey|[Nn]ame|[Ee]nv|[Vv]ar|[Ss]etting|[Ff]lag|^[a-z]$|^#?_*[A-Z]/;
const ENV_FUNCTION = /env|setting|config/i;
const NEVER_A_WRAPPER = /^(?:to[A-Z]\w*|expect|it|test|describe|push|includes|literal|enum)$/;
/** As in `z.string().default("...")`, where the argument is a variable's value. */
const GIVES_DEFAULT = /^(?:default|prefault|catch)$/;

export function collectArguments(keys: KeyCollector): KeyArgument[] {
  const { tree } = keys;
  const found: KeyArgument[] = [];
  const computed = new Set<string>();
  for (const call of tree.nodes("CallExpression")) {
    const name = calleeName(call);
    if (name !== undefined && GIVES_DEFAULT.test(name) && isChained(call))
      keys.addValue(call.arguments[0]);
    const [callback] = call.arguments;
    if (callback?.type === "Identifier" && ITERATORS.test(name ?? "")) {
      // `NAMES.map(requireEnv)`
      const list = ENV_FUNCTION.test(callback.name) && unwrap(call.callee);
      if (list && list.type === "MemberExpression") {
        const mapped = calleeOf(tree, callback, callback.name);
        for (const value of elementsOf(tree, list.object))
          record(value, call, mapped, { index: 0 });
      }
      continue;
    }
    if (name === undefined || NEVER_A_WRAPPER.test(name)) continue;
    const isLikely = ENV_FUNCTION.test(name);
    let callee: Callee | undefined;
    for (const [node, slot] of slotsOf(call)) {
      if (!mayBeKey(node, isLikely) || keys.isValue(node) || keys.isSite(node)) continue;
      callee ??= calleeOf(tree, call.callee, name);
      for (const value of keyValuesOf(tree, node)) record(value, node, callee, slot, call);
    }
  }
  return found;

  function record(value: KeyValue, node: Node, callee: Callee, slot: Slot, call?: Call): void {
    if (value.kind === "literal") {
      const isKey =
        isKeyShaped(value.key) || (slot.index === 0 && isLowerCaseKey(value.key, callee));
      const unset = isKey && call && whenUnsetAt(keys, call);
      if (isKey)
        found.push({ callee, slot, value: value.key, ...nameSpan(tree, value.node), ...unset });
    } else if (value.kind === "reference") {
      const isLocal = value.reference.path[0]?.includes("@");
      if (isLocal) record({ kind: "unknown" }, node, callee, slot);
      else found.push({ callee, slot, value: value.reference, ...tree.span(value.node) });
    } else if (value.kind === "family") {
      found.push({ callee, slot, value: value.pattern, ...tree.span(node) });
    } else if (callee.reference ?? ENV_FUNCTION.test(callee.text ?? callee.name)) {
      const isWrapper = value.kind === "parameter" && !isProxyTrap(tree, value.owner);
      const name = isWrapper && declaredPath(tree, value.owner)?.join(".");
      const throws = isWrapper && !!call && sureOwnerOf(tree, call) === value.owner;
      const reaches = { callee, slot };
      if (name) keys.wrappers.push({ name, slot: value.slot, reaches, ...(throws && { throws }) });
      else recordComputed(node, callee, slot);
    }
  }

  /** One call of a function is enough to show that it is given computed names. */
  function recordComputed(node: Node, callee: Callee, slot: Slot): void {
    const id = `${callee.text ?? callee.name} ${slot.index} ${slot.property ?? ""}`;
    if (computed.has(id) || isCopied(tree, node)) return;
    computed.add(id);
    found.push({ callee, slot, value: "*", ...tree.span(node) });
  }
}

/** A `get` takes its default after the key. */
function whenUnsetAt(keys: KeyCollector, call: Call): Pick<KeyArgument, "whenUnset" | "onError"> {
  const [, second] = /^get(?:OrThrow)?$/.test(calleeName(call) ?? "") ? call.arguments : [];
  const fallback = second?.type === "ObjectExpression" ? undefined : second;
  keys.addValue(fallback);
  const facts: NonNullable<KeyArgument["whenUnset"]> = fallback
    ? { optional: true as const, default: defaultOf(fallback) }
    : whenUnset(keys.tree, call);
  const onError = fallback ? {} : throwsAt(keys.tree, call);
  return {
    ...((facts.optional ?? facts.throws) && { whenUnset: facts }),
    ...((onError.thrownBy ?? onError.throws === "onLoad") && { onError }),
  };
}

function isChained({ callee }: Call): boolean {
  return callee.type === "MemberExpression" && callee.object.type === "CallExpression";
}

function isLowerCaseKey(text: string, callee: Callee): boolean {
  return /env/i.test(callee.name) && isVariableName(text);
}

function* slotsOf(call: Call): Generator<[Node, Slot]> {
  for (const [index, argument] of call.arguments.entries()) {
    const node = unwrap(argument);
    if (node.type !== "ObjectExpression") yield* withElements(node, { index });
    else {
      for (const member of node.properties) {
        const property = member.type === "Property" ? keyName(member) : undefined;
        if (member.type !== "Property" || !property || !/key|name|env|var/i.test(property))
          continue;
        if (!isKeyShaped(property)) yield* withElements(unwrap(member.value), { index, property });
      }
    }
  }
}

function* withElements(node: Node, slot: Slot): Generator<[Node, Slot]> {
  if (node.type !== "ArrayExpression") yield [node, slot];
  else for (const element of node.elements) if (element) yield [unwrap(element), slot];
}

function mayBeKey(node: Node, isLikely: boolean): boolean {
  const text = stringOf(node);
  if (text !== undefined) return isLikely || isKeyShaped(text);
  if (node.type === "TemplateLiteral")
    return isLikely || node.quasis.some(({ value }) => /[A-Z]_|_[A-Z]|^_$/.test(value.raw));
  if (node.type === "BinaryExpression") return isLikely;
  if (node.type === "CallExpression") return isLikely || calleeName(node) === "toUpperCase";
  if (node.type !== "Identifier" && node.type !== "MemberExpression") return false;
  const { root, path } = memberChain(node);
  const names = root.type === "Identifier" ? [root.name, ...path] : path;
  return isLikely || names.some((name) => KEY_HOLDER.test(name));
}

function calleeOf(tree: ScriptTree, callee: Node, written: string): Callee {
  const reference = referenceOf(tree, callee);
  const { root, path } = memberChain(callee);
  const text = [...(root.type === "Identifier" ? [root.name] : []), ...path].join(".");
  const name = reference?.path.at(-1)?.replace(/@.*/, "") ?? (reference ? "default" : written);
  return { name, ...(text !== name && { text }), ...(reference && { reference }) };
}
