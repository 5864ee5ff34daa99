import type { Registry } from "#model/registry";
import { firstLineOf } from "#model/searches";
import {
  declaresTests,
  mayHoldTests,
  runsByItself,
  testFileOf,
  testsOnlyTypes,
} from "#model/tests/files";
import { isPlainlyRun, testReachOf } from "#model/tests/reach";
import { isSpecimen } from "#sources/test-paths";
import { baseName } from "#support/paths";
import { testRunner } from "#tools/all";
import type { Check, Finding } from "../types.js";
import { manualEntryFor } from "./manual.js";
import { packageLeftBehind } from "./unrun-package.js";
import { type Unrun, whyUnrun } from "./why-unrun.js";

type UnrunFinding = Finding<Exclude<Unrun["cause"], "excluded" | "noRunner"> | "package">;

/** A suffix of its own in the place of `.test`, such as `.manual`, is how a file is kept from a pattern. */
const SET_APART = /(?:^|\/)(?![^/]*[._-](?:tests?|specs?|cy)\.\w+$)[^/]+\.[\w-]+\.\w+$/;

export const findUnrunTests: Check<UnrunFinding> = (registry, file) => {
  if (baseName(file) === "package.json")
    return isSpecimen(file) ? [] : packageLeftBehind(registry, file);
  if (!mayHoldTests(registry, file) || isSpecimen(file) || isPlainlyRun(registry, file)) return [];
  return manualEntryFor(registry, file) ? [] : unrunFile(registry, file);
};

function unrunFile(registry: Registry, file: string): UnrunFinding[] {
  const { isHelper, importsTester, runner } = testFileOf(registry, file);
  // A `test` that comes from a package that we do not know may have a runner of its own.
  if (isHelper || (importsTester && !runner)) return [];
  if (SET_APART.test(file) || testsOnlyTypes(registry, file) || runsByItself(registry, file))
    return [];
  const reach = testReachOf(registry, file);
  if (reach.by !== "nothing" || !declaresTests(registry, file)) return [];
  const { cause, why, place } = whyUnrun(registry, file, reach);
  if (cause === "excluded" || cause === "noRunner") return [];
  // With no configuration and no script, a file that drives a browser is a recording or a one-off.
  if (cause === "noScript" && testRunner(runner)?.drivesBrowser) return [];
  const related = place && [{ ...place, label: "This picks the tests to run" }];
  return [{ ...firstLineOf(registry, file), messageId: cause, data: { why }, related }];
}
