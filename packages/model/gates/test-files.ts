// Test files, and which test runs may select each.
import { type Runner, runnerOfSpecifier } from "#languages/javascript/test-calls";
import { isNamedAsTest, isTestPath } from "#sources/test-paths";
import { pathMatcher } from "#support/globs";
import { isWithin } from "#support/paths";
import { TEST_RUNNERS, testRunner } from "#tools/all";
import type { TestRun } from "#tools/launch";
import { importsOf } from "../modules/graph.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";

export interface TestFile {
  file: string;
  runner?: Runner;
  /** It is imported by tests, and not run itself. */
  isHelper: boolean;
  /** It takes its `test` from another module, which may wrap any runner. */
  importsTester: boolean;
}

const MAX_DEPTH = 3;

export function testFileOf(registry: Registry, file: string): TestFile {
  return registry.memo(describe, file);
}

/** Whether a process is a test run that may select a file, or is not followed and may be one. */
export function maySelect(registry: Registry, { code }: Process, file: string): boolean {
  if (code?.kind !== "tests" && (code?.kind !== "unknown" || !code.mayTest)) return false;
  const isHelper = registry.hasMark(file, "gate") && testFileOf(registry, file).isHelper;
  // A helper's gate applies to tests in any folder.
  if (!isHelper && !isWithin(code.folder, file)) return false;
  if (code.kind === "unknown" || code.paths?.includes(file)) return true;
  const isPicked = isHelper || (code.paths?.some((path) => isPickedBy(path, file)) ?? true);
  if (!isPicked || !canRun(code.runner, testFileOf(registry, file))) return false;
  return isHelper || (registry.memo(selectionOfRun, code)?.(file) ?? true);
}

function selectionOfRun(registry: Registry, run: TestRun): ((file: string) => boolean) | undefined {
  return testRunner(run.runner)?.selection?.(registry, run);
}

export function loadedSpecifiers(registry: Registry, file: string): string[] {
  const imports = registry.facts(file).script?.imports ?? [];
  return imports.filter(({ typeOnly }) => !typeOnly).map(({ specifier }) => specifier);
}

function canRun(runner: Runner, test: TestFile): boolean {
  const { alsoRuns = [], hasGlobals = false } = testRunner(runner) ?? {};
  if (test.runner) return runner === test.runner || alsoRuns.includes(test.runner);
  return test.isHelper || test.importsTester || hasGlobals;
}

/** Most runners take a path as a part of the file's name. */
function isPickedBy(path: string, file: string): boolean {
  if (/[*{]/.test(path)) return pathMatcher([`**/${path}`])(file);
  return file.toLowerCase().includes(path.toLowerCase().replace(/\.[cm]?[jt]sx?$/, ""));
}

function describe(registry: Registry, file: string): TestFile {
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
