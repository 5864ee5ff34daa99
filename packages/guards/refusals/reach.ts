// Which test files may come to a refusal. In doubt one is run, since it may be the one that defends it.
import { importsOf } from "#model/modules/graph";
import type { Registry } from "#model/registry";
import { testFiles } from "#model/tests/files";
import { isSpecimen } from "#sources/test-paths";
import { remember } from "#support/collections";
import { memoizeByText } from "#support/memoize";
import { baseName, folderOf, isWithin } from "#support/paths";
import { collectedByDefault } from "#tools/pytest/selection";
import { pytestFolder } from "../pytest-setup.js";
import { homeOf, inputsOfTest } from "../test-inputs.js";

export interface ReachingTests {
  all: readonly string[];
  /** Those that import the file themselves or are named after it, and so most likely defend it. */
  near: readonly string[];
}

/** `chosen` are the test files that the user named, which are run whatever their runner's defaults. */
export function testsReaching(
  registry: Registry,
  chosen: ((file: string) => boolean) | undefined,
): (file: string) => ReachingTests {
  const tests = testFiles(registry).filter(chosen ?? usualTests(registry));
  return memoizeByText((file: string) => {
    const all = tests.filter((test) => mayLoad(registry, test, file));
    const name = stemOf(/^(?:index|__init__)\./.test(baseName(file)) ? folderOf(file) : file);
    const isNear = (test: string): boolean =>
      stemOf(test) === name || importsOf(registry, test).includes(file);
    return { all, near: all.filter(isNear) };
  });
}

function mayLoad(registry: Registry, test: string, file: string): boolean {
  if (registry.hasMark(test, "python") !== registry.hasMark(file, "python")) return false;
  const { files, isOpen } = inputsOfTest(registry, test);
  return files.has(file) || (isOpen && isWithin(homeOf(registry, test), file));
}

/** pytest takes any file that it is given, so what its configuration leaves out is left out here. */
function usualTests(registry: Registry): (file: string) => boolean {
  const selectors = new Map<string, (file: string) => boolean>();
  return (file) => {
    if (isSpecimen(file)) return false;
    if (!registry.hasMark(file, "python")) return true;
    const folder = pytestFolder(registry, file);
    return remember(selectors, folder, () => collectedByDefault(registry, folder))(file);
  };
}

function stemOf(file: string): string {
  return baseName(file).replace(/^test_|(?:_test)?\..*/g, "");
}
