import { parityProblems } from "#checks/parity/problems";
import { isOn } from "#config/rules";
import type { Registry } from "#model/registry";
import { uncheckedFiles } from "#model/unchecked";
import type { Unchecked } from "#sources/facts";
import { type Linted, lintFile, type LintOptions } from "./lint-file.js";

export interface LintedProject {
  linted: Linted[];
  /** Files that could not be read. */
  unread: Unchecked[];
  /** Parity groups that could not be compared. */
  uncompared: Unchecked[];
}

export function lintProject(registry: Registry, options: LintOptions): LintedProject {
  const linted = registry.files
    .flatMap((file) => lintFile(registry, file, options))
    // A rule can only report; here there is a list for what could not be checked.
    .filter(({ finding }) => finding.messageId !== "unchecked");
  return {
    linted,
    unread: uncheckedFiles(registry),
    uncompared: isOn(options.severities, "backend-parity") ? parityProblems(registry) : [],
  };
}
