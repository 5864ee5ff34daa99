import { comparisonsOf } from "#checks/parity/compare";
import { parityProblems } from "#checks/parity/problems";
import { isUndeclaredGap } from "#checks/parity/rows";
import { addEntries } from "#fixes/config/add";
import type { Registry } from "#model/registry";
import { replaceText } from "#sources/edit-file";
import { applyEdits } from "#support/edits";
import { InputError } from "#support/errors";

/** Adds every undeclared difference to its group's `knownGaps`. Returns how many there were. */
export function declareGaps(registry: Registry, file: string, issue: string): number {
  const problems = parityProblems(registry).map(({ reason }) => `${file}: ${reason}`);
  if (problems.length > 0) {
    throw new InputError([...problems, "Nothing was declared."].join("\n"));
  }
  const before = registry.text(file) ?? "";
  let after = before;
  let count = 0;
  for (const comparison of comparisonsOf(registry)) {
    for (const kind of ["keys", "services"] as const) {
      const entries = comparison[kind]
        .filter(isUndeclaredGap)
        .map(({ name }) => ({ name, reason: issue }));
      const table = ["parity", comparison.group.name, kind, "knownGaps"];
      after = applyEdits(after, addEntries(after, table, entries));
      count += entries.length;
    }
  }
  if (count > 0) replaceText(registry.root, file, before, after);
  return count;
}
