// The modules that tests replace. A constant that comes through one may be missing in that test.
import type { Registry } from "#model/registry";
import { isTestFile } from "#sources/test-paths";
import { groupBy, remember } from "#support/collections";
import { Lines } from "#support/lines";
import { isWithin } from "#support/paths";
import { packageOf } from "#tools/npm/packages";
import { bareName, leadsTo } from "./module-graph.js";

export interface Mock {
  file: string;
  line: number;
  /** A file of the project, or else the specifier. */
  module: string;
}

// Text is searched because most tests are never parsed.
const MOCK_CALL =
  /\b(?:(?:vi|vitest|jest)\s*\.\s*(?:mock|doMock|setMock|unstable_mockModule)|mock\s*\.\s*module)\s*(?:<[^\n]*?>)?\(\s*(?:(?:import|require\.resolve)\(\s*)?["'`]([^"'`\n]+)/g;
const SET_UP = /setup[^/]*$/i;

/** A file's list of words lasts as long as its text, so saving one test reads only that one again. */
const callsByWords = new WeakMap<object, { specifier: string; line: number }[]>();

export function mocksIn(registry: Registry, file: string): Mock[] {
  const calls = remember(callsByWords, registry.words(file), () => {
    const text = registry.text(file) ?? "";
    let lines: Lines | undefined;
    return [...text.matchAll(MOCK_CALL)].map(({ index, 1: specifier = "" }) => ({
      specifier,
      line: (lines ??= new Lines(text)).lineAt(index),
    }));
  });
  return calls.map(({ specifier, line }) => ({
    file,
    line,
    module: registry.resolve(file, specifier) ?? bareName(specifier),
  }));
}

/** A mock of this module that another file has in force while `file` runs. */
export function mockAround(registry: Registry, file: string, module: string): Mock | undefined {
  const mocks = registry.saved.memo(isTestFile(file) ? mocksOfSetUps : mocksOfTests);
  return mocks
    .get(module)
    ?.find((mock) =>
      SET_UP.test(mock.file)
        ? isWithin(packageOf(registry, mock.file)?.folder ?? "", file)
        : mock.file !== file && leadsTo(registry, mock.file, file, true),
    );
}

function mocksOfTests(registry: Registry): Map<string, Mock[]> {
  return index(registry, registry.filesMarked("test"));
}

function mocksOfSetUps(registry: Registry): Map<string, Mock[]> {
  return index(
    registry,
    registry.filesMarked("test").filter((file) => SET_UP.test(file)),
  );
}

function index(registry: Registry, files: readonly string[]): Map<string, Mock[]> {
  const mocks = files
    .filter((file) => registry.hasMark(file, "script"))
    .flatMap((file) => mocksIn(registry, file));
  return groupBy(mocks, ({ module }) => module);
}
