// Recognises the calls that declare tests, suites and hooks, whichever runner they are for.
import { remember } from "#support/collections";
import type { Runner } from "../facts/names.js";
import { referenceOf } from "./references.js";
import { bindingOf, functionOf, initialValue, valueBehind } from "./scope.js";
import {
  type Call,
  calleeName,
  type FunctionNode,
  isFunction,
  type Member,
  memberName,
  stringOf,
  unwrap,
  withWrappers,
} from "./syntax.js";
import { isTitledCall, isUsedAsTester } from "./tester-uses.js";
import type { Node, NodeOf, ScriptTree } from "./tree.js";

/** One link of a chain such as `test.concurrent.skipIf(condition)`. */
export interface Modifier {
  name: string;
  /** Present if it is called: `skipIf(condition)`, `each(rows)`. */
  arguments?: readonly Node[];
}

/** An expression that declares a test, a suite or a hook when it is called. */
export interface Tester {
  kind: "test" | "suite" | "hook";
  /** Unknown for a global, and for what another file of the project exports. */
  runner?: Runner;
  /** `xit` counts as `it.skip`, and `fit` as `it.only`. */
  modifiers: readonly Modifier[];
  /** From `condition ? test : test.skip`, which is otherwise taken as its branch that runs. */
  choices: readonly { condition: Node; runsWhen: boolean }[];
  /** The call that made it, if that is a helper's: `itIf(condition)`. */
  factory?: Call;
  /** Known only by its name, such as an imported `redisTest`. */
  guessed?: true;
}

export interface TestCall extends Tester {
  node: Call;
  title?: Node;
  /** An object literal, or the name of one. */
  options?: Node;
  /** Without casts. It need not be a function literal: a name, or a call that wraps one. */
  body?: Node;
}

const RUNNERS = new Map<string, Runner>([
  ["vitest", "vitest"],
  ["vite-plus/test", "vitest"],
  ["@effect/vitest", "vitest"],
  ["@jest/globals", "jest"],
  ["mocha", "mocha"],
  ["node:test", "node"],
  ["@playwright/test", "playwright"],
  ["playwright/test", "playwright"],
  ["bun:test", "bun"],
]);
const HOOK = /^(?:(?:before|after)(?:All|Each)?|suiteSetup|suiteTeardown)$/;
const NAMED = /^(?<prefix>[xf])?(?:(?<test>it|test|specify)|describe|suite|context)$/;
const NAMED_LIKE = /^(?:(?<suite>describe|suite)|it|test)[A-Z_]|[a-z](?:Test|It)(?![a-z])/;
/** Members that, once called, give another function to declare tests with. */
const CURRIED = /^(?:each|for|skipIf|runIf|todoIf|if|extend|prop)$/;
const PLAIN =
  /^(?:skip|only|todo|fixme|fail|fails|failing|slow|concurrent|sequential|shuffle|serial|parallel)$/;
const MAX_STEPS = 12;

export function runnerOfSpecifier(specifier: string): Runner | undefined {
  return specifier.startsWith("@playwright/experimental-ct-")
    ? "playwright"
    : RUNNERS.get(specifier);
}

/** Every test, suite and hook that a script declares, outer ones first. */
export function testCallsOf(tree: ScriptTree): readonly TestCall[] {
  return tree.memo(findTestCalls);
}

/** Undefined for a call that declares nothing, such as Playwright's `test.skip(condition)`. */
export function testCallOf(tree: ScriptTree, node: Call): TestCall | undefined {
  const tester = testerOf(tree, node.callee);
  if (!tester || isCurried(tester)) return undefined;
  const values = node.arguments.map(unwrap);
  const [first, ...rest] = values;
  if (!first) return undefined;
  if (tester.kind === "hook") {
    return { ...tester, node, body: values.find((value) => stringOf(value) === undefined) };
  }
  if (isFunction(first)) {
    return isAnnotation(tester) || tester.guessed ? undefined : { ...tester, node, body: first };
  }
  const options = rest.find((value) => isObject(tree, value));
  const body =
    rest.find(isFunction) ?? rest.find((value) => value !== options && mayBeFunction(value));
  const isTitled = first.type === "TemplateLiteral" || stringOf(first) !== undefined;
  const hasLiteralBody = body !== undefined && isFunction(body);
  if (isAnnotation(tester) && !isTitled && !hasLiteralBody) return undefined;
  if (tester.guessed && !hasLiteralBody && !(isTitled && body)) return undefined;
  return { ...tester, node, title: first, options, body };
}

/** The test, suite or hook whose body this function is, also behind wrappers such as `guards`. */
export function testCallAround(tree: ScriptTree, body: FunctionNode): TestCall | undefined {
  let inner = withWrappers(body);
  while (inner.parent?.type === "CallExpression" && inner.parent.callee !== inner) {
    const call = testCallOf(tree, inner.parent);
    if (call) return call;
    inner = withWrappers(inner.parent);
  }
  return undefined;
}

export function testerOf(tree: ScriptTree, node: Node): Tester | undefined {
  return follow(tree, node, 0);
}

/** Whether what it declares never runs. */
export function isSkipped({ modifiers }: Tester): boolean {
  return modifiers.some(({ name }) => /^(?:skip|todo|fixme)$/.test(name));
}

function findTestCalls(tree: ScriptTree): TestCall[] {
  return tree.nodes("CallExpression").flatMap((node) => testCallOf(tree, node) ?? []);
}

function isCurried({ modifiers }: Tester): boolean {
  const last = modifiers.at(-1);
  return last !== undefined && CURRIED.test(last.name) && !last.arguments;
}

/** Playwright gives these a second meaning, with a condition in the title's place. */
function isAnnotation({ modifiers, kind }: Tester): boolean {
  return kind === "test" && /^(?:skip|fixme|fail|slow)$/.test(modifiers.at(-1)?.name ?? "");
}

function isObject(tree: ScriptTree, node: Node): boolean {
  return valueBehind(tree, node).type === "ObjectExpression";
}

function mayBeFunction({ type }: Node): boolean {
  return type === "Identifier" || type === "MemberExpression" || type === "CallExpression";
}

function testerTable(): Map<Node, Tester | undefined> {
  return new Map();
}

function follow(tree: ScriptTree, expression: Node, steps: number): Tester | undefined {
  if (steps > MAX_STEPS) return undefined;
  const node = unwrap(expression);
  switch (node.type) {
    case "Identifier":
      return followName(tree, node, steps + 1);
    case "MemberExpression":
      return followMember(tree, node, steps + 1);
    case "TaggedTemplateExpression":
      return called(follow(tree, node.tag, steps + 1), [node.quasi]);
    case "CallExpression":
      return followCall(tree, node, steps + 1);
    case "ConditionalExpression":
      return chosen(
        node.test,
        follow(tree, node.consequent, steps + 1),
        follow(tree, node.alternate, steps + 1),
      );
    default:
      return undefined;
  }
}

function followName(
  tree: ScriptTree,
  node: NodeOf<"Identifier">,
  steps: number,
): Tester | undefined {
  const binding = bindingOf(tree, node);
  if (!binding) return named(node.name);
  if (binding.parameter !== undefined) return undefined;
  return remember(tree.memo(testerTable), binding.identifier, () => {
    const value = initialValue(binding);
    return (value && follow(tree, value, steps)) ?? imported(tree, node);
  });
}

function imported(tree: ScriptTree, node: Node): Tester | undefined {
  const { from, path = [] } = referenceOf(tree, node) ?? {};
  if (from === undefined) return undefined;
  const runner = runnerOfSpecifier(from);
  const [name, ...members] = path[0] === "default" ? path.slice(1) : path;
  if (runner) {
    const tester = named(name ?? (path.length > 0 || runner === "node" ? "test" : ""));
    return members.reduce(withMember, tester && { ...tester, runner });
  }
  const local = node.type === "Identifier" ? node.name : "";
  const tester =
    named(name ?? local) ??
    named(local) ??
    namedLike(local) ??
    (isUsedAsTester(tree, node) ? named("test") : undefined);
  return members.length === 0 && tester ? { ...tester, guessed: true } : undefined;
}

function followMember(tree: ScriptTree, node: Member, steps: number): Tester | undefined {
  const owner = follow(tree, node.object, steps);
  const name = memberName(node);
  if (!owner) {
    if (name === "test" && isTestContext(tree, node.object, steps)) return named(name);
    const isNamespaced = name !== undefined && (NAMED.test(name) || HOOK.test(name));
    const tester = isNamespaced ? imported(tree, node) : undefined;
    return tester?.runner ? tester : undefined;
  }
  const key = unwrap(node.property);
  if (key.type !== "ConditionalExpression") return withMember(owner, name);
  const branch = (value: Node): Tester | undefined => withMember(owner, stringOf(value));
  return chosen(key.test, branch(key.consequent), branch(key.alternate));
}

/** The first parameter of a test's body, through which node:test declares subtests. */
function isTestContext(tree: ScriptTree, node: Node, steps: number): boolean {
  const binding = bindingOf(tree, node);
  const call = binding?.parameter === 0 ? binding.declaration.parent : undefined;
  const owner = call?.type === "CallExpression" ? follow(tree, call.callee, steps) : undefined;
  return owner?.kind === "test" && owner.modifiers.every(({ name }) => name !== "each");
}

function followCall(tree: ScriptTree, node: Call, steps: number): Tester | undefined {
  const owner = follow(tree, node.callee, steps);
  if (owner && !owner.guessed) return called(owner, node.arguments);
  const name = calleeName(node) ?? "";
  if (name === "mergeTests") return node.arguments[0] && follow(tree, node.arguments[0], steps);
  const curried = called(owner, node.arguments);
  if (curried || unwrap(node.callee).type !== "Identifier") return curried;
  const helper = functionOf(bindingOf(tree, unwrap(node.callee)));
  const isFactory = helper ? tree.textOf(helper).includes(".skip") : isTitledCall(tree, node);
  const made = namedLike(name) ?? (isFactory ? named("test") : undefined);
  return made && { ...made, factory: node, guessed: true };
}

function named(name: string): Tester | undefined {
  if (HOOK.test(name)) return { kind: "hook", modifiers: [], choices: [] };
  const parts = NAMED.exec(name)?.groups;
  if (!parts) return undefined;
  const modifiers = parts.prefix ? [{ name: parts.prefix === "x" ? "skip" : "only" }] : [];
  return { kind: parts.test ? "test" : "suite", modifiers, choices: [] };
}

function namedLike(name: string): Tester | undefined {
  const match = NAMED_LIKE.exec(name);
  if (!match) return undefined;
  return { kind: match.groups?.suite ? "suite" : "test", modifiers: [], choices: [] };
}

function withMember(owner: Tester | undefined, name: string | undefined): Tester | undefined {
  if (!owner || name === undefined) return undefined;
  if (PLAIN.test(name) || CURRIED.test(name)) {
    return { ...owner, modifiers: [...owner.modifiers, { name }] };
  }
  const inner = owner.kind === "test" ? named(name) : undefined;
  return inner && { ...owner, kind: inner.kind };
}

function called(owner: Tester | undefined, values: readonly Node[]): Tester | undefined {
  const last = owner?.modifiers.at(-1);
  if (!owner || !last || !isCurried(owner)) return undefined;
  const kept = last.name === "extend" ? [] : [{ name: last.name, arguments: values }];
  return { ...owner, modifiers: [...owner.modifiers.slice(0, -1), ...kept] };
}

function chosen(condition: Node, whenTrue?: Tester, whenFalse?: Tester): Tester | undefined {
  if (!whenTrue || !whenFalse) return undefined;
  if (isSkipped(whenTrue) === isSkipped(whenFalse)) return { ...whenTrue, choices: [] };
  const runsWhen = isSkipped(whenFalse);
  const running = runsWhen ? whenTrue : whenFalse;
  return { ...running, choices: [...running.choices, { condition, runsWhen }] };
}
