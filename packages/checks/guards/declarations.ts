import { referenceOf } from "#languages/javascript/references";
import { type Call, isFunction, unwrap } from "#languages/javascript/syntax";
import type { TestCall } from "#languages/javascript/test-calls";
import type { Node, ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { guardsCalls, mayDeclareGuards } from "./calls.js";
import type { Station } from "./links.js";
import { type Fault, fault } from "./messages.js";
import { mockOf } from "./mocks.js";
import { readOptions, variantsFor } from "./options.js";
import { settled, staticString } from "./static-values.js";
import { type Miss, resolveTarget, splitTarget, type Target } from "./targets.js";
import { fullName, isGuardRunner, neverRuns, testsWithBody } from "./tests.js";
import type { Variant } from "./variants.js";

/** One call of `guards`. With no faults, it has a target and a test. */
export interface Declaration {
  tree: ScriptTree;
  call: Call;
  line: number;
  /** The calls that have it as their body; nearly always one. */
  tests: TestCall[];
  /** `suite > name`, as far as the source shows it. */
  name: string;
  target?: Target;
  /** The target's name from the root or, if it is not found, as it is written. */
  targetName: string;
  /** The module that it names, and the one that holds the function. */
  targetFiles: string[];
  variants: Variant[];
  /** Each variant must fail the test, not just one. */
  required: boolean;
  faults: Fault[];
}

export function declarationsIn(registry: Registry, file: string): Declaration[] {
  const tree = mayDeclareGuards(registry, file) ? registry.tree(file) : undefined;
  return tree ? guardsCalls(registry, tree).map((call) => declare(registry, tree, call)) : [];
}

function declare(registry: Registry, tree: ScriptTree, call: Call): Declaration {
  const faults: Fault[] = [];
  const [first, ...rest] = call.arguments;
  const body = rest.at(-1);
  const isWellFormed =
    body !== undefined &&
    rest.length <= 2 &&
    call.arguments.every(({ type }) => type !== "SpreadElement") &&
    !/^(?:Object|Array)Expression$|Literal$/.test(settled(tree, body).type);
  if (!isWellFormed) faults.push(fault(call, "badCall"));

  const options = readOptions(tree, isWellFormed ? rest.at(-2) : undefined, faults);
  let target: Target | undefined;
  const start =
    first && first.type !== "SpreadElement" ? stationOf(registry, tree, first) : undefined;
  if (first && start) {
    const replaced = options.replace.map(({ correct }) => correct.text);
    const found = "file" in start ? resolveTarget(registry, start, replaced) : start;
    if ("tree" in found) target = found;
    else faults.push(fault(first, found.messageId, found.data));
  }
  const wanted = target
    ? variantsFor(target, options, faults, first)
    : { variants: [], required: true };

  const tests = testsWithBody(tree, call);
  const [test] = tests;
  // A mock of the module that re-exports the target hides it as well.
  const named = start && "file" in start ? [start] : [];
  const modules = target
    ? [{ file: target.tree.file, path: target.path.split(".") }, ...named]
    : [];
  const [mock] = modules.flatMap((module) => {
    const call = test && mockOf(registry, tree, test.node, module);
    return call ? [{ call, file: module.file }] : [];
  });
  if (!test) faults.push(fault(call.callee, "notABody"));
  else if (tests.every((it) => neverRuns(tree, it))) faults.push(fault(call.callee, "skipped"));
  else if (test.runner && !isGuardRunner(test.runner)) {
    faults.push(fault(call.callee, "otherRunner", { runner: test.runner }));
  } else if (mock && first) {
    const place = at({ file: tree.file, line: tree.lines.lineAt(mock.call.start) });
    faults.push(fault(first, "mocked", { file: mock.file, place }));
  }
  return {
    ...{ tree, call, tests, target, faults, ...wanted },
    targetFiles: [...named, ...modules].map(({ file }) => file),
    line: tree.lines.lineAt(call.start),
    name: test ? fullName(tree, test) : "",
    targetName: target?.name ?? (first ? (staticString(tree, first) ?? tree.textOf(first)) : ""),
  };
}

/** The module and name that a target starts from. */
function stationOf(registry: Registry, tree: ScriptTree, node: Node): Station | Miss {
  const text = staticString(tree, node);
  const value = unwrap(node);
  const reference = text !== undefined || isFunction(value) ? undefined : referenceOf(tree, value);
  const imported =
    reference?.from === undefined ? undefined : { ...reference, module: reference.from };
  const named = text === undefined ? imported : splitTarget(text);
  if (!named) {
    return text === undefined
      ? { messageId: "notStaticTarget", data: {} }
      : { messageId: "noPath", data: { target: text } };
  }
  const file = registry.resolve(tree.file, named.module);
  if (file === undefined || !registry.hasMark(file, "script")) {
    return { messageId: "unresolved", data: { module: named.module } };
  }
  return { file, path: named.path, exported: text === undefined };
}
