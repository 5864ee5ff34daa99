// The two halves of a change: the tests that it adds or edits, and the product code that it edits.
import type { WrittenTest } from "#languages/guards/types";
import { writtenScriptTests } from "#languages/javascript/guards/written-tests";
import { writtenPythonTests } from "#languages/python/guards/written-tests";
import type { Registry } from "#model/registry";
import { isTestOfItsOwn, mayHoldTests } from "#model/tests/files";
import type { Unchecked } from "#sources/facts";
import { isSpecimen, isTestPath } from "#sources/test-paths";
import { withoutLayout } from "#support/layout";
import { applyWraps, testFileWraps } from "../instrument.js";
import type { Past } from "../past.js";
import { isSettingsFile } from "../test-inputs.js";
import type { NamedTest } from "../types.js";

/** Other prose, among the sources, may be a template or a prompt. */
const MANUAL = /^[^/]*$|(?:^|\/)(?:docs?\/|[A-Z_]+\.\w+$)/;

export interface ChangedTest extends NamedTest, Pick<WrittenTest, "imported"> {
  /** What a run gives for each test that this declaration makes. */
  mark: string;
}

export interface SplitChange {
  tests: ChangedTest[];
  /** The test files, with those tests marked. */
  texts: Map<string, string>;
  product: string[];
  unchecked: Unchecked[];
}

export function splitChange(
  registry: Registry,
  { registry: base, blobs, changed }: Past,
): SplitChange {
  const files = [...changed].filter((file) => registry.has(file) || blobs.has(file)).sort();
  const suites = (version: Registry): string[] =>
    files.filter((file) => version.has(file) && mayHoldTests(version, file) && !isSpecimen(file));
  // A test that has only moved, to another suite or file, is not new.
  const before = new Set(suites(base).flatMap((file) => writtenIn(base, file).map(fingerprint)));
  const change: SplitChange = { tests: [], texts: new Map(), product: [], unchecked: [] };
  for (const file of suites(registry)) {
    const tree = registry.tree(file) ?? registry.pythonTree(file);
    if (!tree)
      change.unchecked.push({ file, reason: registry.facts(file).problem ?? "it cannot be read" });
    if (!tree || !isTestOfItsOwn(registry, file)) continue;
    const fresh = writtenIn(registry, file).filter((test) => !before.has(fingerprint(test)));
    for (const { name, start, imported, node } of fresh) {
      const mark = node ? String(start) : name;
      change.tests.push({ file, line: tree.lines.lineAt(start), test: name, imported, mark });
    }
    // A script's titles may be computed, so its tests are marked. Python's have their function's name.
    const marks = new Map(
      fresh.flatMap(({ node, start }) => (node ? [[node, String(start)]] : [])),
    );
    if (marks.size > 0) change.texts.set(file, applyWraps(tree.text, testFileWraps([], marks)));
  }
  change.product = files.filter((file) => [registry, base].every((it) => isProductFile(it, file)));
  return change;
}

/** Data and templates are the product too. What the tests need in order to run is not. */
function isProductFile(registry: Registry, file: string): boolean {
  const isAside = /(?:^|\/)\./.test(file) || isTestPath(file) || isSettingsFile(file);
  const isManual = registry.hasMark(file, "prose") && MANUAL.test(file);
  return !isAside && !isManual && !mayHoldTests(registry, file);
}

function writtenIn(
  registry: Registry,
  file: string,
): (WrittenTest & Partial<ReturnType<typeof writtenScriptTests>[number]>)[] {
  const [script, python] = [registry.tree(file), registry.pythonTree(file)];
  return script ? writtenScriptTests(script) : python ? writtenPythonTests(python) : [];
}

/** Of the test and its own tables: the suites round it and a formatter's choices do not count. */
function fingerprint({ texts }: WrittenTest): string {
  const tables = texts.filter((text, index) => index === 0 || !/^[\w.]+$/.test(text));
  return withoutLayout(tables.join());
}
