// Test files, and the runner that each is written for.
import type { Runner } from "#languages/facts/names";
import { runnerOfSpecifier } from "#languages/javascript/test-calls";
import { isNamedAsTest, isTestFile, isTestPath } from "#sources/test-paths";
import { TEST_RUNNERS, testRunner } from "#tools/all";
import { importsOf } from "../modules/graph.js";
import type { Registry } from "../registry.js";

export interface TestFile {
  file: string;
  runner?: Runner;
  /** It is imported by tests, and not run itself. */
  isHelper: boolean;
  /** It takes its `test` from another module, which may wrap any runner. */
  importsTester: boolean;
}

const NAMED_AS_TEST = /\.(?:test|spec)\.\w+$/;
const ASSERTION = /\b(expect\w*|assert\w*)[<(.]/g;
const MAIN_BLOCK = /^if (__name__) ==/gm;
const MAX_DEPTH = 3;

export function testFileOf(registry: Registry, file: string): TestFile {
  return registry.memo(describe, file);
}

/** Every file that holds tests of its own, by its name or by what it declares. */
export function testFiles(registry: Registry): string[] {
  return registry.filesMarked("test").filter((file) => isTestOfItsOwn(registry, file));
}

/** Known without parsing it. */
export function mayHoldTests(registry: Registry, file: string): boolean {
  const isNamed = NAMED_AS_TEST.test(file) && registry.hasMark(file, "script");
  return (isNamed || registry.hasMark(file, "suite")) && !/\.(?:bench|test-d|spec-d)\./.test(file);
}

export function isTestOfItsOwn(registry: Registry, file: string): boolean {
  if (!mayHoldTests(registry, file)) return false;
  return (
    NAMED_AS_TEST.test(file) ||
    (declaresTests(registry, file) && !testFileOf(registry, file).isHelper)
  );
}

export function declaresTests(registry: Registry, file: string): boolean {
  return (registry.facts(file).script?.gates?.tests?.length ?? 0) > 0;
}

/** Its assertions are all about types, so the type checker is what runs it. */
export function testsOnlyTypes(registry: Registry, file: string): boolean {
  const assertions = registry.captures(file, ASSERTION);
  return assertions.length > 0 && assertions.every((name) => name.includes("Type"));
}

/** Python runs its tests, or something of its own, when it is started as a program. */
export function runsByItself(registry: Registry, file: string): boolean {
  return registry.captures(file, MAIN_BLOCK).length > 0;
}

export function loadedSpecifiers(registry: Registry, file: string): string[] {
  const imports = registry.facts(file).script?.imports ?? [];
  return imports.filter(({ typeOnly }) => !typeOnly).map(({ specifier }) => specifier);
}

export function canRun(runner: Runner, test: TestFile): boolean {
  const { alsoRuns = [], hasGlobals = false, files } = testRunner(runner) ?? {};
  if (test.runner) return runner === test.runner || alsoRuns.includes(test.runner);
  if (files && (!test.isHelper || runner === "pytest")) return false;
  return test.isHelper || test.importsTester || hasGlobals;
}

function describe(registry: Registry, file: string): TestFile {
  if (registry.hasMark(file, "python"))
    return {
      file,
      runner: "pytest",
      isHelper: !isTestFile(file) && !declaresTests(registry, file),
      importsTester: false,
    };
  const { exports = [], gates } = registry.facts(file).script ?? {};
  const isNamedTest = isNamedAsTest(file) || /[._-](?:e2e|eval|bench)\.[^/]+$/.test(file);
  return {
    file,
    runner:
      gates?.gates.find((gate) => gate.runner)?.runner ??
      importedRunner(registry, file, 0) ??
      TEST_RUNNERS.find(({ files }) => files?.test(file))?.runner,
    isHelper: !isNamedTest && exports.length > 0,
    importsTester: gates?.importsTester === true,
  };
}

/** The runner that a file imports, itself or through the fixtures that it uses. */
function importedRunner(registry: Registry, file: string, depth: number): Runner | undefined {
  const own = loadedSpecifiers(registry, file).flatMap((name) => runnerOfSpecifier(name) ?? []);
  const support =
    own.length > 0 || depth >= MAX_DEPTH
      ? []
      : importsOf(registry, file).filter((each) => isTestPath(each) || each.includes("fixture"));
  const runners = new Set([
    ...own,
    ...support.flatMap((each) => importedRunner(registry, each, depth + 1) ?? []),
  ]);
  return runners.size === 1 ? [...runners][0] : undefined;
}
