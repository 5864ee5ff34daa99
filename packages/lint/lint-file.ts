// Runs the plugin's rules through ESLint's own linter, so that disable comments and fixes mean
// the same in the command and the server as they do under ESLint.
import type * as ESLintModule from "eslint";
import { CHECKS } from "#checks/all";
import type { Finding, Related } from "#checks/types";
import { RECOMMENDED, RULE_NAMES, type RuleName } from "#config/rules";
import type { Config, Severity } from "#config/types";
import type { Registry } from "#registry/types";
import { RULES } from "#rules/support/all-rules";
import type { Subject } from "#rules/support/subject";
import { groupBy, remember } from "#support/collections";
import { lazy, lazyModule } from "#support/lazy";
import { Lines } from "#support/lines";
import { commentParser } from "./comment-parser.js";
import { directivesOf } from "./directives.js";
import type { Problem, Range } from "./report.js";

const eslint = lazyModule<typeof ESLintModule>("eslint/universal");
const linter = lazy(() => new (eslint().Linter)());
const PLUGINS = { livegate: { rules: RULES as unknown as ESLintModule.ESLint.Plugin["rules"] } };
const PREFIX = "livegate/";

export type Severities = Partial<Record<RuleName, Severity>>;

export interface LintOptions {
  severities: Severities;
  /** Whether to work out fixes and suggestions, which needs the file parsed. */
  cures?: boolean;
}

export interface Linted {
  problem: Problem;
  finding: Finding;
  /** ESLint's own message, with the fix and the suggestions. */
  eslint: ESLintModule.Linter.LintMessage;
}

export function severitiesOf(config: Config): Severities {
  return { ...RECOMMENDED, ...config.rules };
}

export function lintFile(
  registry: Registry,
  file: string,
  { severities, cures = false }: LintOptions,
): Linted[] {
  const found = new Map<string, readonly Finding[]>();
  for (const rule of RULE_NAMES) {
    const findings = (severities[rule] ?? "off") === "off" ? [] : CHECKS[rule](registry, file);
    if (findings.length > 0) found.set(PREFIX + rule, findings);
  }
  const text = found.size > 0 ? registry.text(file) : undefined;
  if (text === undefined) return [];

  const subject: Subject = {
    target: { registry, file },
    wantsCures: cures,
    findings: (rule) => (found.get(rule) ?? []) as never[],
    takeProblem: () => undefined,
  };
  const messages = linter().verify(text, {
    plugins: PLUGINS,
    languageOptions: { parser: commentParser(directivesOf(registry, file, text), subject) },
    linterOptions: { reportUnusedDisableDirectives: "off" },
    rules: Object.fromEntries(
      [...found.keys()].map((id) => [id, severities[id.slice(PREFIX.length) as RuleName]]),
    ),
  });
  const fatal = messages.find(
    (message) => message.fatal && message.message.startsWith("Parsing error"),
  );
  if (fatal) throw new Error(fatal.message);
  return withFindings(registry, file, text, messages, found);
}

/** ESLint's messages have no room for a key or related places, so each is paired with its finding. */
function withFindings(
  registry: Registry,
  file: string,
  text: string,
  messages: readonly ESLintModule.Linter.LintMessage[],
  found: ReadonlyMap<string, readonly Finding[]>,
): Linted[] {
  const lines = linesOf(registry, file);
  const eslintLines = new Lines(text.replace(/[\u2028\u2029]/g, "\n"));
  const byStart = new Map(
    [...found].map(([id, findings]) => [id, groupBy(findings, ({ start }) => start)]),
  );
  return messages.flatMap((message) => {
    const { ruleId, line, column, severity } = message;
    const finding = byStart
      .get(ruleId ?? "")
      ?.get(eslintLines.startOf(line) + column - 1)
      ?.shift();
    if (!ruleId || !finding) return [];
    const problem: Problem = {
      rule: ruleId.slice(PREFIX.length),
      severity: severity === 2 ? "error" : "warning",
      file,
      ...rangeOf(lines, finding),
      message: message.message,
      ...(finding.key !== undefined && { key: finding.key }),
      ...(finding.related && {
        related: finding.related.map((place) => relatedPlace(registry, place)),
      }),
    };
    return [{ problem, finding, eslint: message }];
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

export function rangeOf(lines: Lines, { start, end }: { start: number; end: number }): Range {
  const { line: endLine, column: endColumn } = lines.positionAt(end);
  return { ...lines.positionAt(start), endLine, endColumn };
}

export function linesOf(registry: Registry, file: string): Lines {
  return remember(registry.memo(lineTables), file, () => new Lines(registry.text(file) ?? ""));
}

function lineTables(): Map<string, Lines> {
  return new Map();
}
