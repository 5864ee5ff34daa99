import { parityProblems } from "#checks/parity/problems";
import { PROJECT_WIDE_RULES, type RuleName, type Severities } from "#config/rules";
import type { Registry, Unchecked } from "#registry/types";
import { uncheckedFiles } from "#registry/unchecked";
import { compareText } from "#support/collections";
import { type Linted, lintFile, type LintOptions } from "./lint-file.js";

export interface ProjectLintOptions extends LintOptions {
  /** The files that the user asked about; by default, all. */
  isWanted?: (file: string) => boolean;
}

export function lintProject(
  registry: Registry,
  { isWanted = () => true, ...options }: ProjectLintOptions,
): { linted: Linted[]; unchecked: Unchecked[] } {
  const elsewhere = { ...options, severities: onlyRules(options.severities, PROJECT_WIDE_RULES) };
  const linted = registry.files
    .flatMap((file) => lintFile(registry, file, isWanted(file) ? options : elsewhere))
    // A rule can only report; here there is a list for what could not be checked.
    .filter(({ finding }) => finding.messageId !== "unchecked");
  const unchecked = [
    ...uncheckedFiles(registry).filter(({ file }) => isWanted(file)),
    ...((options.severities["backend-parity"] ?? "off") === "off" ? [] : parityProblems(registry)),
  ];
  return { linted, unchecked: unchecked.sort((a, b) => compareText(a.file, b.file)) };
}

export function onlyRules(severities: Severities, rules: readonly RuleName[]): Severities {
  return Object.fromEntries(rules.map((rule) => [rule, severities[rule]]));
}
