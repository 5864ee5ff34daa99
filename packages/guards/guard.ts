// What is to be checked: declared guards, and the one that the command line can describe.
import { describeFault } from "#checks/guards/messages";
import type { GuardFault } from "#languages/guards/faults";
import { variantsFor } from "#languages/guards/options";
import type { Variant, Written } from "#languages/guards/types";
import { splitTarget, type Target } from "#languages/javascript/guards/targets";
import { enclosing, fullName, testAt } from "#languages/javascript/guards/tests";
import { parseScript } from "#languages/javascript/parse";
import type { Call } from "#languages/javascript/syntax";
import { type TestCall, testCallsOf } from "#languages/javascript/test-calls";
import type { ScriptTree } from "#languages/javascript/tree";
import { pythonTestName } from "#languages/python/guards/marks";
import type { PythonTarget } from "#languages/python/guards/targets";
import { testFunctionsOf } from "#languages/python/tests";
import { parsePython, PythonTree } from "#languages/python/tree";
import { mayDeclareGuards } from "#model/guards/calls";
import { declarationsIn } from "#model/guards/declarations";
import { resolvePythonTarget } from "#model/guards/marks";
import { resolveTarget } from "#model/guards/targets";
import type { Declaration } from "#model/guards/types";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import { isTestPath } from "#sources/test-paths";
import { InputError } from "#support/errors";
import { PACKAGE_NAME } from "#support/product";
import { isSelected, NAME_SEPARATOR, type Selection } from "#tools/guard-run/protocol";
import type { Role } from "#tools/guard-run/tracker";
import { changesIn } from "./change.js";
import { scriptTexts, testFileWraps } from "./instrument.js";
import { pythonTexts } from "./instrument-python.js";
import type { Change, GuardResult, RunTexts } from "./types.js";

export interface Guard extends Pick<GuardResult, "file" | "line" | "test" | "target"> {
  /** How to run it, or why it cannot be run. */
  subject: RunnableGuard | { problem: string };
}

export interface RunnableGuard {
  /** The test's. */
  file: string;
  target: Target | PythonTarget;
  variants: readonly Variant[];
  required: boolean;
  selection: Selection;
  texts: RunTexts;
}

export function declaredGuards(registry: Registry): { guards: Guard[]; unchecked: Unchecked[] } {
  const files = registry.files.filter((file) => mayDeclareGuards(registry, file));
  const guards = files.flatMap((file) => declarationsIn(registry, file).map(fromDeclaration));
  const unchecked = files.flatMap((file) => {
    const text =
      (registry.tree(file) ?? registry.pythonTree(file)) ? "" : (registry.text(file) ?? "");
    const isOurs = text.includes(PACKAGE_NAME) || (text && registry.hasMark(file, "test"));
    const parse = registry.hasMark(file, "python") ? parsePython : parseScript;
    const reason = isOurs ? parse(file, text).problem : undefined;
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
  const tree = registry.tree(file) ?? registry.pythonTree(file);
  if (!tree) throw new InputError(`${file} is not a script of this project that can be parsed.`);
  const selection = {
    name: tree instanceof PythonTree ? test.replaceAll("::", NAME_SEPARATOR) : test,
    exact: false,
  };
  const tests = namedTests(tree);
  const written =
    tests.find((each) => each.name === test) ??
    tests.find((each) => isSelected(selection, each.name, false));
  const heading = { file, line: tree.lines.lineAt(written?.start ?? 0), test, target: name };
  const typed = (text: string): Written => ({ text, start: 0, end: 0 });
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
  const texts = textsFor(tree, target, wanted.variants, new Map());
  return { ...heading, subject: { file, target, ...wanted, selection, texts } };
}

function namedTests(tree: ScriptTree | PythonTree): { name: string; start: number }[] {
  if (tree instanceof PythonTree)
    return testFunctionsOf(tree).map((test) => ({
      name: pythonTestName(test),
      ...tree.span(test),
    }));
  return testCallsOf(tree)
    .filter(({ kind }) => kind === "test")
    .map((call) => ({ name: fullName(tree, call), start: call.node.start }));
}

function textsFor(
  tree: ScriptTree | PythonTree,
  target: Target | PythonTarget,
  variants: readonly Variant[],
  roles: ReadonlyMap<Call, Role>,
): RunTexts {
  if (tree instanceof PythonTree && !("chain" in target)) return pythonTexts(target, variants);
  if (!(tree instanceof PythonTree) && "chain" in target)
    return scriptTexts(tree, target, variants, testFileWraps(tree.memo(timedCalls), roles));
  throw new InputError(
    `${tree.file} and ${target.tree.file} are in different languages, and a guard's target has to run in its test's process.`,
  );
}

export function listVariants(registry: Registry, name: string): { id: string; change: Change }[] {
  const target = findTarget(registry, name, []);
  if ("problem" in target) throw new InputError(target.problem);
  const changeOf = changesIn(registry, target.tree);
  return target.generated().map(({ id, edit }) => ({ id, change: changeOf(edit) }));
}

function findTarget(
  registry: Registry,
  name: string,
  replaced: readonly string[],
): Target | PythonTarget | { problem: string } {
  const { module, path } = splitTarget(name) ?? {};
  if (module === undefined || !path)
    return problemOf([{ messageId: "noPath", data: { target: name } }]);
  const file = registry.has(module)
    ? module
    : (registry.resolve("package.json", `./${module}`) ?? registry.resolve("package.json", module));
  if (file === undefined) return problemOf([{ messageId: "unresolved", data: { module } }]);
  const found = registry.hasMark(file, "python")
    ? resolvePythonTarget(registry, file, path, replaced)
    : resolveTarget(registry, { file, path, exported: false }, replaced);
  return "tree" in found ? found : problemOf([found]);
}

function problemOf(faults: readonly Pick<GuardFault, "messageId" | "data">[]): { problem: string } {
  return { problem: faults.map(describeFault).join(" ") };
}

function fromDeclaration(declaration: Declaration): Guard {
  const { tree, line, name, target, targetName, variants, required } = declaration;
  const heading = { file: tree.file, line, test: name, target: targetName };
  // Whether a mock hides the function is something that a run shows.
  const faults = declaration.faults.filter(({ messageId }) => messageId !== "mocked");
  if (!target || faults.length > 0) return { ...heading, subject: problemOf(faults) };
  // A script's titles are computed, so its test is marked. Python's has its function's name.
  const selection = "tests" in declaration ? "declared" : { name, exact: true };
  const roles =
    "tests" in declaration ? rolesOf(declaration.tree, declaration.tests) : new Map<Call, Role>();
  const texts = textsFor(tree, target, variants, roles);
  return { ...heading, subject: { file: tree.file, target, variants, required, selection, texts } };
}

function rolesOf(tree: ScriptTree, tests: readonly TestCall[]): Map<Call, Role> {
  const above = tests
    .flatMap((test) => enclosing(tree, test))
    .filter(({ kind }) => kind === "test");
  return new Map([
    ...above.map(({ node }) => [node, "above"] as const),
    ...tests.map(({ node }) => [node, "declared"] as const),
  ]);
}

/** The calls whose arguments may hold a time-out. A helper's arguments could mean anything. */
function timedCalls(tree: ScriptTree): Call[] {
  return tree.nodes("CallExpression").filter((call) => {
    const test = testAt(tree, call);
    return test && (!test.guessed || /^[xf]?(?:it|test|describe)\b/.test(tree.textOf(call.callee)));
  });
}
