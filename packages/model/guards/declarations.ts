import { fault, type Miss } from "#languages/guards/faults";
import { variantsFor } from "#languages/guards/options";
import type { DeclaredOptions } from "#languages/guards/types";
import { readGuard, type WrittenTarget } from "#languages/javascript/guards/declarations";
import type { Target } from "#languages/javascript/guards/targets";
import { fullName } from "#languages/javascript/guards/tests";
import { mockHiding } from "#languages/javascript/mocks";
import type { Call } from "#languages/javascript/syntax";
import type { ScriptTree } from "#languages/javascript/tree";
import { at } from "#sources/facts";
import { firstOf } from "#support/collections";
import { isGuardRunner } from "#tools/guard-run/runners";
import { mocksIn } from "../modules/mocks.js";
import type { Registry } from "../registry.js";
import { guardsCalls, mayDeclareGuards } from "./calls.js";
import { markedGuardsIn } from "./marks.js";
import { resolveTarget } from "./targets.js";
import type { Declaration } from "./types.js";

export function declarationsIn(registry: Registry, file: string): Declaration[] {
  if (registry.hasMark(file, "python")) return markedGuardsIn(registry, file);
  const tree = mayDeclareGuards(registry, file) ? registry.tree(file) : undefined;
  return tree ? guardsCalls(registry, tree).map((call) => declare(registry, tree, call)) : [];
}

function declare(registry: Registry, tree: ScriptTree, call: Call): Declaration {
  const guard = readGuard(tree, call);
  const { options, tests, faults, testFault } = guard;
  const [first = call] = call.arguments;
  const [test] = tests;
  const { found, modules } = guard.target
    ? lookUpTarget(registry, tree, guard.target, options)
    : { modules: [] };
  const target = found && "tree" in found ? found : undefined;
  if (found && "messageId" in found) faults.push(fault(first, found.messageId, found.data));
  const wanted = target
    ? variantsFor(target, options, faults, first)
    : { variants: [], required: true };

  const mocked = firstOf(target ? modules : [], ({ file, path: [name] }) => {
    const mocks = mocksIn(registry, tree).filter(({ module }) => module === file);
    const line = test && mockHiding(tree, mocks, test.node, name)?.line;
    return line === undefined ? undefined : { file, place: at({ file: tree.file, line }) };
  });
  if (testFault) faults.push(testFault);
  else if (test?.runner && !isGuardRunner(test.runner))
    faults.push(fault(call.callee, "otherRunner", { runner: test.runner }));
  else if (mocked) faults.push(fault(first, "mocked", mocked));
  return {
    ...{ tree, tests, target, faults, ...wanted },
    written: { whole: call, callee: call.callee, target: call.arguments[0] },
    targetFiles: modules.map(({ file }) => file),
    line: tree.lines.lineAt(call.start),
    name: test ? fullName(tree, test) : "",
    targetName: target?.name ?? guard.targetName,
  };
}

/** `modules` has the one that holds the function, and the one that is named, which may re-export it. */
function lookUpTarget(
  registry: Registry,
  tree: ScriptTree,
  { module, path, exported }: WrittenTarget,
  { replace }: DeclaredOptions,
): { found?: Target | Miss; modules: { file: string; path: string[] }[] } {
  const file = registry.resolve(tree.file, module);
  if (file === undefined || !registry.hasMark(file, "script") || registry.hasMark(file, "python"))
    return { found: { messageId: "unresolved", data: { module } }, modules: [] };
  const replaced = replace.map(({ correct }) => correct.text);
  const found = resolveTarget(registry, { file, path, exported }, replaced);
  const holder = "tree" in found ? [{ file: found.tree.file, path: found.path.split(".") }] : [];
  return { found, modules: [...holder, { file, path }] };
}
