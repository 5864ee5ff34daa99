// What one call of `guards` says, as far as its own file shows.
import { fault, type GuardFault, type Miss } from "../../guards/faults.js";
import type { DeclaredOptions } from "../../guards/types.js";
import { referenceOf } from "../references.js";
import { settled, staticString } from "../static-values.js";
import { type Call, isFunction, unwrap } from "../syntax.js";
import type { TestCall } from "../test-calls.js";
import type { Node, ScriptTree } from "../tree.js";
import { readGuardOptions } from "./options.js";
import { splitTarget } from "./targets.js";
import { neverRuns, testsWithBody } from "./tests.js";

export interface WrittenTarget {
  module: string;
  path: string[];
  /** It is an imported function, not a string. */
  exported: boolean;
}

export interface WrittenGuard {
  target?: WrittenTarget;
  /** The target's text, for a report. */
  targetName: string;
  options: DeclaredOptions;
  /** The calls that have it as their body; nearly always one. */
  tests: TestCall[];
  faults: GuardFault[];
  /** Why no test runs it. */
  testFault?: GuardFault;
}

export function readGuard(tree: ScriptTree, call: Call): WrittenGuard {
  const faults: GuardFault[] = [];
  const [first, ...rest] = call.arguments;
  const body = rest.at(-1);
  const isWellFormed =
    body !== undefined &&
    rest.length <= 2 &&
    call.arguments.every(({ type }) => type !== "SpreadElement") &&
    !/^(?:Object|Array)Expression$|Literal$/.test(settled(tree, body).type);
  if (!isWellFormed) faults.push(fault(call, "badCall"));
  const options = readGuardOptions(tree, isWellFormed ? rest.at(-2) : undefined, faults);
  const tests = testsWithBody(tree, call);
  const targetName = first ? (staticString(tree, first) ?? tree.textOf(first)) : "";
  const guard = { targetName, options, tests, faults, testFault: faultOfTests(tree, call, tests) };
  if (!first || first.type === "SpreadElement") return guard;
  const target = readTarget(tree, first);
  if ("module" in target) return { ...guard, target };
  faults.push(fault(first, target.messageId, target.data));
  return guard;
}

function readTarget(tree: ScriptTree, node: Node): WrittenTarget | Miss {
  const text = staticString(tree, node);
  if (text !== undefined) {
    const named = splitTarget(text);
    return named ? { ...named, exported: false } : { messageId: "noPath", data: { target: text } };
  }
  const reference = isFunction(unwrap(node)) ? undefined : referenceOf(tree, node);
  return reference?.from === undefined
    ? { messageId: "notStaticTarget", data: {} }
    : { module: reference.from, path: reference.path, exported: true };
}

function faultOfTests(
  tree: ScriptTree,
  { callee }: Call,
  tests: TestCall[],
): GuardFault | undefined {
  if (tests.length === 0) return fault(callee, "notABody");
  return tests.every((test) => neverRuns(tree, test)) ? fault(callee, "skipped") : undefined;
}
