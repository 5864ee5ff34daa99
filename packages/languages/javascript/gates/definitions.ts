// Picks the module-level names that could feed a gate. Every parsed script pays for this, so most
// names are ruled out by their text alone.
import { isKeyShaped } from "#sources/key-names";
import { isTestPath } from "#sources/test-paths";
import { type Expression, partsOf } from "../../facts/gates.js";
import { environmentOf } from "../environment.js";
import { commonJsExport } from "../references.js";
import { type Binding, bindingOf } from "../scope.js";
import { isClass, isFunction, keyName, unwrap } from "../syntax.js";
import type { Node, ScriptTree } from "../tree.js";
import type { ScriptSummariser } from "./summarise.js";

const LONGEST_HELPER = 1500;
const LONGEST_RELAY = 300;
const READS_KEY =
  /[eE]nv\w*(?:\??\.[A-Z]|\??\.?\[|\(\s*["'`A-Z])|(?:process|meta|Deno|Bun)\??\.env/;
const NAMES_KEY = /["'`][A-Z][A-Z0-9]*_[A-Z0-9_]+["'`]/;
/** How something that answers a question, or holds settings, is usually declared. */
const NAMED_AS_ANSWER =
  /^(?:async )?(?:function )?(?:(?:is|has|can|should|IS_|HAS_|CAN_|SHOULD_)[A-Z]|\w*(?:[eE]nabled|ENABLED|[aA]vailable|[cC]onfigured|[kK]ey|KEY|[tT]oken|TOKEN|[cC]onfig|[sS]ettings|[eE]nv|ENV)\b)/;

/** The definitions that other files may use, and those that the summaries so far refer to. */
export function readDefinitions(summariser: ScriptSummariser): Map<string, Expression> {
  const { tree } = summariser;
  const definitions = new Map<string, Expression>();
  const isSupport = isTestPath(tree.file);
  for (const { name, node } of exportedValues(tree)) {
    if (!mayFeedGate(tree, node, isSupport)) continue;
    const bindings = name === undefined ? declaredBindings(tree, node) : [];
    for (const binding of bindings) summariser.named.add(binding);
    if (name !== undefined) definitions.set(name, summariser.begin().expression(node));
  }
  // A Set's iterator reaches the names that are added on the way.
  for (const binding of summariser.named) {
    definitions.set(binding.identifier.name, summariser.begin().valueOf(binding));
  }
  return definitions;
}

/** Whether an expression can depend on the environment, or on what another file says. */
export function reachesOut(
  expression: Expression,
  definitions: ReadonlyMap<string, Expression>,
  also: (part: Expression) => boolean = () => false,
): boolean {
  return [...everyPart([expression], definitions)].some(
    (part) =>
      /^(?:environment|parsed|import)$/.test(part.kind) ||
      (part.kind === "global" && part.name === "Cypress") ||
      also(part),
  );
}

/** Leaves the definitions that say something, and those that they or `needed` refer to. */
export function usefulDefinitions(
  tree: ScriptTree,
  definitions: ReadonlyMap<string, Expression>,
  needed: readonly Expression[],
): [string, Expression][] {
  const helps = (part: Expression): boolean =>
    part.kind === "tester" ||
    (part.kind === "function" && part.skipsWhen !== undefined) ||
    (part.kind === "string" && isKeyShaped(tree.textOf(part)));
  const useful = [...definitions.values()].filter((value) => reachesOut(value, definitions, helps));
  const kept = everyPart([...useful, ...needed], definitions);
  return [...definitions].filter(([, value]) => value.kind !== "unknown" && kept.has(value));
}

function everyPart(
  roots: readonly Expression[],
  definitions: ReadonlyMap<string, Expression>,
): Set<Expression> {
  const parts = new Set(roots);
  for (const part of parts) {
    const named = part.kind === "name" ? definitions.get(part.name) : undefined;
    for (const next of named ? [named] : partsOf(part)) parts.add(next);
  }
  return parts;
}

function mayFeedGate(tree: ScriptTree, node: Node, isSupport: boolean): boolean {
  const value = unwrap(node.type === "VariableDeclarator" ? (node.init ?? node) : node);
  const length = node.end - node.start;
  if ((isClass(value) || isFunction(value)) && length > LONGEST_HELPER) return false;
  const text = tree.textOf(node);
  if (READS_KEY.test(text) || text.includes("createEnv(")) return true;
  if (length > LONGEST_HELPER || isClass(value)) return false;
  // What does not read the environment itself may pass on the answer of something that does.
  if (isSupport)
    return length <= LONGEST_RELAY || NAMED_AS_ANSWER.test(text) || text.includes(".skip");
  const holdsNames = !isFunction(value) && value.type !== "CallExpression" && NAMES_KEY.test(text);
  const isRelay = NAMED_AS_ANSWER.test(text) || environmentOf(tree).size > 0;
  return holdsNames || (length <= LONGEST_RELAY && isRelay);
}

/** Declarations, and the values that are exported without one, which have a `name`. */
function* exportedValues(tree: ScriptTree): Generator<{ name?: string; node: Node }> {
  for (const statement of tree.program.body) {
    if (statement.type === "ExportNamedDeclaration") {
      const { declaration, specifiers, source } = statement;
      if (declaration?.type === "VariableDeclaration") {
        for (const node of declaration.declarations) yield { node };
      } else if (declaration) yield { node: declaration };
      for (const { local } of source ? [] : specifiers) yield* exported(tree, "", local);
    } else if (statement.type === "ExportDefaultDeclaration") {
      const node = statement.declaration;
      if (node.type === "FunctionDeclaration" && node.id) yield { node };
      else yield* exported(tree, "default", node);
    } else if (statement.type === "ExpressionStatement") {
      yield* commonJsValues(tree, statement.expression);
    }
  }
}

function* commonJsValues(tree: ScriptTree, node: Node): Generator<{ name?: string; node: Node }> {
  if (node.type !== "AssignmentExpression") return;
  const path = commonJsExport(tree, node.left);
  if (!path || path.length > 1) return;
  const value = unwrap(node.right);
  if (path.length > 0 || value.type !== "ObjectExpression") {
    yield* exported(tree, path[0] ?? "default", value);
    return;
  }
  for (const property of value.properties) {
    if (property.type === "Property")
      yield* exported(tree, keyName(property) ?? "", property.value);
  }
}

function* exported(
  tree: ScriptTree,
  name: string,
  value: Node,
): Generator<{ name?: string; node: Node }> {
  const declaration = bindingOf(tree, unwrap(value))?.declaration;
  if (declaration) yield { node: declaration };
  else if (name !== "") yield { name, node: value };
}

function declaredBindings(tree: ScriptTree, node: Node): Binding[] {
  if (!("id" in node) || !node.id || /^TS(?:Interface|TypeAlias|Module|Declare)/.test(node.type)) {
    return [];
  }
  const names = node.id.type === "Identifier" ? [node.id] : [...tree.descendants(node.id)];
  return names.flatMap((name) => {
    const binding = bindingOf(tree, name);
    return binding?.identifier === name ? [binding] : [];
  });
}
