import { parityProblems } from "#checks/parity/problems";
import { isOn, type Severities } from "#config/rules";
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
  return { linted: lintEveryFile(registry, options), ...gapsIn(registry, options.severities) };
}

export function lintEveryFile(registry: Registry, options: LintOptions): Linted[] {
  return (
    registry.files
      .flatMap((file) => lintFile(registry, file, options))
      // A rule can only report; here there is a list for what could not be checked.
      .filter(({ finding }) => finding.messageId !== "unchecked")
  );
}

export function gapsIn(registry: Registry, severities: Severities): Omit<LintedProject, "linted"> {
  return {
    unread: uncheckedFiles(registry),
    uncompared: isOn(severities, "backend-parity") ? parityProblems(registry) : [],
  };
}
