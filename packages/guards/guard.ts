// What is to be checked: declared guards, and the one that the command line can describe.
import { describeFault } from "#checks/guards/messages";
import type { GuardFault } from "#languages/javascript/guards/faults";
import { type DeclaredOptions, variantsFor } from "#languages/javascript/guards/options";
import { splitTarget, type Target } from "#languages/javascript/guards/targets";
import { enclosing, fullName, testAt } from "#languages/javascript/guards/tests";
import { generatedVariants, type Variant } from "#languages/javascript/guards/variants";
import { parseScript } from "#languages/javascript/parse";
import type { Call } from "#languages/javascript/syntax";
import { testCallsOf } from "#languages/javascript/test-calls";
import type { ScriptTree } from "#languages/javascript/tree";
import { mayDeclareGuards } from "#model/guards/calls";
import { type Declaration, declarationsIn } from "#model/guards/declarations";
import { resolveTarget } from "#model/guards/targets";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { isTestPath } from "#sources/test-paths";
import { InputError } from "#support/errors";
import { PACKAGE_NAME } from "#support/product";
import type { Role } from "#tools/guard-run/probe";
import { isSelected, type Selection } from "#tools/guard-run/protocol";
import { changesIn } from "./change.js";
import { testFileWraps, type Wrap } from "./instrument.js";
import type { Change, GuardResult } from "./types.js";

export interface Guard extends Pick<GuardResult, "file" | "line" | "test" | "target"> {
  /** How to run it, or why it cannot be run. */
  subject: RunnableGuard | { problem: string };
}

export interface RunnableGuard {
  tree: ScriptTree;
  target: Target;
  variants: readonly Variant[];
  required: boolean;
  selection: Selection;
  /** For the test file. */
  wraps: readonly Wrap[];
}

export function declaredGuards(registry: Registry): { guards: Guard[]; unchecked: Unchecked[] } {
  const files = registry.files.filter((file) => mayDeclareGuards(registry, file));
  const guards = files.flatMap((file) => declarationsIn(registry, file).map(fromDeclaration));
  const unchecked = files.flatMap((file) => {
    const text = registry.tree(file) ? "" : (registry.text(file) ?? "");
    const isOurs = text.includes(PACKAGE_NAME) || (text && registry.hasMark(file, "test"));
    const reason = isOurs ? parseScript(file, text).problem : undefined;
    return reason === undefined ? [] : [{ file, reason }];
  });
  // Of a file or folder that cannot be read, only the path says whether it may hold a guard.
  const unreadable = registry.unreadable.filter(
    ({ file }) => !registry.has(file) || isTestPath(file),
  );
  return { guards, unchecked: [...unreadable, ...unchecked] };
}

export interface AdHoc {
  file: string;
  test: string;
  /** `FILE#PATH`, with the file as the project names it. */
  target: string;
  replace: readonly (readonly [correct: string, defective: string])[];
}

export function adHocGuard(
  registry: Registry,
  { file, test, target: name, replace }: AdHoc,
): Guard {
  const tree = registry.tree(file);
  if (!tree) throw new InputError(`${file} is not a script of this project that can be parsed.`);
  const selection = { name: test, exact: false };
  const tests = testCallsOf(tree).filter(({ kind }) => kind === "test");
  const written =
    tests.find((call) => fullName(tree, call) === test) ??
    tests.find((call) => isSelected(selection, fullName(tree, call), false));
  const heading = { file, line: tree.lines.lineAt(written?.node.start ?? 0), test, target: name };
  const typed = (text: string): DeclaredOptions["mustKill"][number] => ({ text, start: 0, end: 0 });
  const pairs = replace.map(([from, to]) => ({ correct: typed(from), defective: typed(to) }));
  const target = findTarget(
    registry,
    name,
    replace.map(([correct]) => correct),
  );
  if ("problem" in target) return { ...heading, subject: target };
  const faults: GuardFault[] = [];
  const wanted = variantsFor(target, { replace: pairs, mustKill: [] }, faults);
  if (faults.length > 0) return { ...heading, subject: problemOf(faults) };
  const wraps = testFileWraps(timedCalls(tree), new Map());
  return { ...heading, subject: { tree, target, ...wanted, selection, wraps } };
}

export function listVariants(registry: Registry, name: string): { id: string; change: Change }[] {
  const target = findTarget(registry, name, []);
  if ("problem" in target) throw new InputError(target.problem);
  const { tree, node } = target;
  const changeOf = changesIn(registry, tree);
  return generatedVariants(tree, node).map(({ id, edit }) => ({ id, change: changeOf(edit) }));
}

function findTarget(
  registry: Registry,
  name: string,
  replaced: readonly string[],
): Target | { problem: string } {
  const { module, path } = splitTarget(name) ?? {};
  if (module === undefined || !path)
    return problemOf([{ messageId: "noPath", data: { target: name } }]);
  const file = registry.has(module)
    ? module
    : (registry.resolve("package.json", `./${module}`) ?? registry.resolve("package.json", module));
  if (file === undefined) return problemOf([{ messageId: "unresolved", data: { module } }]);
  const found = resolveTarget(registry, { file, path, exported: false }, replaced);
  return "tree" in found ? found : problemOf([found]);
}

function problemOf(faults: readonly Pick<GuardFault, "messageId" | "data">[]): { problem: string } {
  return { problem: faults.map(describeFault).join(" ") };
}

function fromDeclaration(declaration: Declaration): Guard {
  const { tree, line, name, target, targetName, tests, variants, required } = declaration;
  const heading = { file: tree.file, line, test: name, target: targetName };
  // Whether a mock hides the function is something that a run shows.
  const faults = declaration.faults.filter(({ messageId }) => messageId !== "mocked");
  if (!target || faults.length > 0) return { ...heading, subject: problemOf(faults) };
  const above = tests
    .flatMap((test) => enclosing(tree, test))
    .filter(({ kind }) => kind === "test");
  const roles = new Map<Call, Role>([
    ...above.map(({ node }) => [node, "above"] as const),
    ...tests.map(({ node }) => [node, "declared"] as const),
  ]);
  const wraps = testFileWraps(tree.memo(timedCalls), roles);
  return {
    ...heading,
    subject: { tree, target, variants, required, selection: "declared", wraps },
  };
}

/** The calls whose arguments may hold a time-out. A helper's arguments could mean anything. */
function timedCalls(tree: ScriptTree): Call[] {
  return tree.nodes("CallExpression").filter((call) => {
    const test = testAt(tree, call);
    return test && (!test.guessed || /^[xf]?(?:it|test|describe)\b/.test(tree.textOf(call.callee)));
  });
}
