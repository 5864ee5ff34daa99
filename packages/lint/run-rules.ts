// Runs the plugin's rules through ESLint's own linter, so that disable comments and fixes mean
// the same in the command and the server as they do under ESLint.
import type * as ESLintModule from "eslint";
import type { Finding } from "#checks/types";
import type { RuleName } from "#config/rules";
import type { Severity } from "#config/types";
import { RULES } from "#rules/support/all-rules";
import type { Subject } from "#rules/support/subject";
import { groupBy } from "#support/collections";
import { lazy, lazyModule } from "#support/lazy";
import { Lines } from "#support/lines";
import type { Offsets } from "#support/offsets";
import { filledIn } from "#support/wording";
import { commentParser } from "./comment-parser.js";
import { type Directive, directivesOf } from "./directives.js";

const eslint = lazyModule<typeof ESLintModule>("eslint/universal");
const linter = lazy(() => new (eslint().Linter)());
const PLUGINS = { livegate: { rules: RULES as unknown as ESLintModule.ESLint.Plugin["rules"] } };

type Message = ESLintModule.Linter.LintMessage;
type Target = NonNullable<Subject["target"]>;

/** What one rule's check found in a file. */
export interface Found {
  rule: RuleName;
  severity: Severity;
  findings: readonly Finding[];
}

interface Report {
  rule: RuleName;
  finding: Finding;
  /** ESLint's own message, with the fix and the suggestions. */
  message: Message;
}

/** The findings that no comment disables, worded by their rules, in the order of the text. */
export function runRules(
  target: Target,
  text: string,
  found: readonly Found[],
  withFixes: boolean,
): Report[] {
  const lines = linesAsInEslint(text);
  const directives = directivesOf(target.registry, target.file, text);
  // With no comment to obey and no fix to merge, ESLint has nothing to decide, and is slow to load.
  if (!withFixes && directives.length === 0) return wordDirectly(found, lines);
  return withFindings(verify({ target, text, lines, directives }, found, withFixes), found, lines);
}

/** The disable comments that name one of our rules and silence none of these findings. */
export function unusedDirectives(
  target: Target,
  text: string,
  found: readonly Found[],
): (Offsets & { rules: string[] })[] {
  const lines = linesAsInEslint(text);
  const directives = directivesOf(target.registry, target.file, text);
  if (directives.length === 0) return [];
  const messages = verify({ target, text, lines, directives }, found, false);
  return messages.flatMap(({ ruleId, message, line, column }) => {
    const isUnused = ruleId === null && message.startsWith("Unused eslint-disable");
    const rules = isUnused ? message.match(/(?<=')livegate\/[^']+/g) : null;
    const at = lines.startOf(line) + column - 1;
    const comment = directives.find(({ start, end }) => start <= at && at < end);
    return rules && comment ? [{ start: comment.start, end: comment.end, rules }] : [];
  });
}

/** ESLint also breaks lines at these two. */
function linesAsInEslint(text: string): Lines {
  return new Lines(text.replace(/[\u2028\u2029]/g, "\n"));
}

function verify(
  source: { target: Target; text: string; lines: Lines; directives: readonly Directive[] },
  found: readonly Found[],
  withFixes: boolean,
): Message[] {
  const { target, text, lines, directives } = source;
  const subject: Subject = {
    target,
    withFixes,
    findings: (id) => (found.find(({ rule }) => idOf(rule) === id)?.findings ?? []) as never[],
    takeProblem: () => undefined,
  };
  const messages = linter().verify(text, {
    plugins: PLUGINS,
    languageOptions: { parser: commentParser(directives, subject, lines) },
    linterOptions: { reportUnusedDisableDirectives: "warn" },
    rules: Object.fromEntries(found.map(({ rule, severity }) => [idOf(rule), severity])),
  });
  const fatal = messages.find(
    (message) => message.fatal && message.message.startsWith("Parsing error"),
  );
  if (fatal) throw new Error(fatal.message);
  return messages;
}

/** ESLint's messages have no room for a key or related places, so each is paired with its finding. */
function withFindings(
  messages: readonly Message[],
  found: readonly Found[],
  lines: Lines,
): Report[] {
  const byId = new Map(
    found.map(({ rule, findings }) => [
      idOf(rule),
      { rule, byStart: groupBy(findings, ({ start }) => start) },
    ]),
  );
  return messages.flatMap((message) => {
    const ours = byId.get(message.ruleId ?? "");
    const finding = ours?.byStart.get(lines.startOf(message.line) + message.column - 1)?.shift();
    return ours && finding ? [{ rule: ours.rule, finding, message }] : [];
  });
}

function wordDirectly(found: readonly Found[], lines: Lines): Report[] {
  const reports = found.flatMap(({ rule, severity, findings }) =>
    findings.map((finding): Report => {
      const template = RULES[rule].meta.messages[finding.messageId] ?? "";
      const message: Message = {
        ruleId: idOf(rule),
        severity: severity === "error" ? 2 : 1,
        message: filledIn(template, finding.data),
        ...lines.positionAt(finding.start),
      };
      return { rule, finding, message };
    }),
  );
  return reports.sort((a, b) => a.finding.start - b.finding.start);
}

function idOf(rule: RuleName): string {
  return `livegate/${rule}`;
}
