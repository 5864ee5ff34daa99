// The modules that tests replace.
import { type MockCall, mockCallsOf, type MockFunctions } from "#languages/javascript/mocks";
import type { ScriptTree } from "#languages/javascript/tree";
import { append } from "#support/collections";
import { JEST_MOCKS } from "#tools/jest/mocks";
import { holderOf } from "#tools/texts";
import { VITEST_MOCKS } from "#tools/vitest/mocks";
import type { Registry } from "../registry.js";

/** `mock.module` is both Node's and Bun's. */
export const MOCK_FUNCTIONS: MockFunctions = {
  ...VITEST_MOCKS,
  ...JEST_MOCKS,
  "mock.module": "inPlace",
};
const MAY_MOCK = /(?:[mM]ock|[mM]odule)\s*(?:<[^\n]*?>)?\(\s*(?:[\w.]+\(\s*)?["'`]([^"'`\n]+)/g;

/** Each with its `module`: a file of the project, or else the specifier without `node:`. */
export function mocksIn(registry: Registry, tree: ScriptTree): (MockCall & { module: string })[] {
  return tree.memo(mockCallsOf, MOCK_FUNCTIONS).map((mock) => ({
    ...mock,
    module: registry.resolve(tree.file, mock.specifier) ?? mock.specifier.replace(/^node:/, ""),
  }));
}

/** The tests that may mock a module, going by their text, since most tests are never parsed. */
export function testsThatMayMock(registry: Registry, module: string): readonly string[] {
  return registry.saved.memo(indexTests).get(module) ?? [];
}

/** The line at which one of those mocks the module. One that cannot be parsed is taken to. */
export function lineOfMock(registry: Registry, test: string, module: string): number | undefined {
  const lines = holderOf(registry, test).memo(linesByModule, test);
  return lines ? lines.get(module) : 1;
}

function linesByModule(registry: Registry, test: string): Map<string, number> | undefined {
  const tree = registry.tree(test);
  const mocks = tree && mocksIn(registry, tree).filter(({ kind }) => kind !== "original");
  return mocks && new Map(mocks.toReversed().map(({ module, line }) => [module, line]));
}

function indexTests(registry: Registry): Map<string, string[]> {
  const tests = new Map<string, string[]>();
  for (const file of registry.filesMarked("test").filter((it) => registry.hasMark(it, "script"))) {
    const specifiers = registry.captures(file, MAY_MOCK);
    for (const module of specifiers.flatMap((specifier) => registry.resolve(file, specifier) ?? []))
      append(tests, module, file);
  }
  return tests;
}
