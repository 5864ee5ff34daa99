import type { Linter } from "eslint";
import { CHECKS } from "#checks/all";
import type { Check, Finding } from "#checks/types";
import { RULE_NAMES, type Severities } from "#config/rules";
import type { Registry } from "#model/registry";
import type { Offsets } from "#support/offsets";
import { linesOf } from "#tools/texts";
import { needlessComments } from "./needless-comments.js";
import type { Problem, Range } from "./report.js";
import { type Found, runRules } from "./run-rules.js";

export interface LintOptions {
  severities: Severities;
  /** Whether to work out fixes and suggestions, which needs the file parsed. */
  withFixes?: boolean;
  /** Runs a check on the file, for a caller that may know the answer. */
  ask?: (check: Check) => readonly Finding[];
}

export interface Linted {
  problem: Problem;
  finding: Finding;
  /** ESLint's own message, with the fix and the suggestions. */
  eslint: Linter.LintMessage;
}

export function lintFile(
  registry: Registry,
  file: string,
  { severities, withFixes = false, ask = (check) => check(registry, file) }: LintOptions,
): Linted[] {
  const found: Found[] = [];
  for (const rule of RULE_NAMES) {
    const severity = severities[rule] ?? "off";
    if (severity === "off") continue;
    const own = ask(CHECKS[rule]);
    const findings =
      rule === "no-stale-exception" ? [...own, ...needlessComments(registry, file)] : own;
    if (findings.length > 0) found.push({ rule, severity, findings });
  }
  const text = found.length > 0 ? registry.text(file) : undefined;
  if (text === undefined) return [];
  return runRules({ registry, file }, text, found, withFixes).map(({ rule, finding, message }) => {
    const related = finding.related?.map(({ file, label, ...place }) => ({
      file,
      ...rangeOf(registry, file, place),
      message: label,
    }));
    const problem: Problem = {
      rule,
      severity: message.severity === 2 ? "error" : "warning",
      file,
      ...rangeOf(registry, file, finding),
      message: message.message,
      ...(finding.key !== undefined && { key: finding.key }),
      ...(finding.keys && { keys: finding.keys }),
      ...(related && { related }),
    };
    return { problem, finding, eslint: message };
  });
}

function rangeOf(registry: Registry, file: string, { start, end }: Offsets): Range {
  const lines = linesOf(registry, file);
  const { line: endLine, column: endColumn } = lines.positionAt(end);
  return { ...lines.positionAt(start), endLine, endColumn };
}
