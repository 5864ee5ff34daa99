import type { Linter } from "eslint";
import { CHECKS } from "#checks/all";
import type { Finding, Related } from "#checks/types";
import { RULE_NAMES, type Severities } from "#config/rules";
import type { Registry } from "#model/registry";
import { textOf } from "#model/texts";
import { Lines } from "#support/lines";
import type { Offsets } from "#support/offsets";
import { needlessComments } from "./needless-comments.js";
import type { Problem, Range } from "./report.js";
import { type Found, runRules } from "./run-rules.js";

export interface LintOptions {
  severities: Severities;
  /** Whether to work out fixes and suggestions, which needs the file parsed. */
  withFixes?: boolean;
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
  { severities, withFixes = false }: LintOptions,
): Linted[] {
  const found: Found[] = [];
  for (const rule of RULE_NAMES) {
    const severity = severities[rule] ?? "off";
    if (severity === "off") continue;
    const own = CHECKS[rule](registry, file);
    const findings =
      rule === "no-stale-exception" ? [...own, ...needlessComments(registry, file)] : own;
    if (findings.length > 0) found.push({ rule, severity, findings });
  }
  const text = found.length > 0 ? registry.text(file) : undefined;
  if (text === undefined) return [];
  return runRules({ registry, file }, text, found, withFixes).map(({ rule, finding, message }) => {
    const problem: Problem = {
      rule,
      severity: message.severity === 2 ? "error" : "warning",
      file,
      ...rangeOf(linesOf(registry, file), finding),
      message: message.message,
      ...(finding.key !== undefined && { key: finding.key }),
      ...(finding.keys && { keys: finding.keys }),
      ...(finding.related && {
        related: finding.related.map((place) => relatedPlace(registry, place)),
      }),
    };
    return { problem, finding, eslint: message };
  });
}

function relatedPlace(
  registry: Registry,
  place: Related,
): Range & { file: string; message: string } {
  return {
    file: place.file,
    ...rangeOf(linesOf(registry, place.file), place),
    message: place.label,
  };
}

export function rangeOf(lines: Lines, { start, end }: Offsets): Range {
  const { line: endLine, column: endColumn } = lines.positionAt(end);
  return { ...lines.positionAt(start), endLine, endColumn };
}

export function linesOf(registry: Registry, file: string): Lines {
  return registry.memo(readLines, file);
}

function readLines(registry: Registry, file: string): Lines {
  return new Lines(textOf(registry, file));
}
