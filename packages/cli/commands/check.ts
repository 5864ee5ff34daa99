import { PROJECT_WIDE_RULES, type RuleName, type Severities } from "#config/rules";
import type { LintedProject } from "#lint/lint-project";
import type { Problem } from "#lint/report";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { byFile } from "#model/unchecked";
import type { Unchecked } from "#sources/facts";
import { counted } from "#support/wording";
import { chosenSeverities, RULE_OPTIONS } from "../check/rules.js";
import { settleSuppressions, SUPPRESSION_OPTIONS } from "../check/suppress.js";
import { type Command, exitStatus } from "../command.js";
import { isCheckable, pathsNotRead } from "../not-read.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";

interface Summary {
  files: number;
  keys: number;
  errors: number;
  warnings: number;
  suppressed: number;
  fixedFiles: number;
}

export default {
  usage: "[paths]",
  formats: ["text", "json", "sarif", "github"],
  options: {
    ...RULE_OPTIONS,
    fix: { type: "boolean", help: "Make the safe fixes" },
    "max-warnings": { type: "string", value: "N", help: "Fail on more warnings than this" },
    ...SUPPRESSION_OPTIONS,
  },

  async run(invocation) {
    const maxWarnings = invocation.integer("max-warnings", -1) ?? -1;
    const isWanted = invocation.pathFilter();
    let registry = await invocation.registry();
    const severities = chosenSeverities(invocation, registry.config);
    const fixer = invocation.flag("fix") ? await import("../check/fix.js") : undefined;
    const fixed = fixer?.fixProject(invocation.project, severities, isWanted);
    if (fixed) registry = await invocation.registry();
    const result = await invocation.project.recall("answer", severities, (current) =>
      lintAll(current, severities),
    );
    const places = new Map(
      result.found.map(({ problem, files }) => [fixed?.explain(problem) ?? problem, files]),
    );
    const passedOver = pathsNotRead(invocation, registry);
    const settled = settleSuppressions(invocation, {
      registry,
      severities,
      problems: [...places.keys()],
      isReported: (problem) => places.get(problem)?.some(isWanted) ?? true,
      isWanted,
      isComplete: [result.unread, result.uncompared, passedOver].flat().length === 0,
    });
    const findings = settled.problems;
    // Pruning is refused for any file that is unread, so then each must be named.
    const isNamed = ({ file }: Unchecked): boolean =>
      isWanted(file) || file === registry.config.file || invocation.flag("prune-suppressions");
    const unchecked = [
      ...[...result.unread.filter(isNamed), ...result.uncompared].sort(byFile),
      ...passedOver,
      ...(fixed?.failures ?? []),
      ...settled.faults,
    ];
    const unread = new Set(result.unread.map(({ file }) => file));
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const summary: Summary = {
      files: registry.files.filter(
        (file) => isWanted(file) && !unread.has(file) && isCheckable(registry, file),
      ).length,
      keys: result.keys,
      errors,
      warnings: findings.length - errors,
      suppressed: settled.suppressed,
      fixedFiles: fixed?.files ?? 0,
    };
    const hasTooManyWarnings = maxWarnings >= 0 && summary.warnings > maxWarnings;

    const { colours, project } = invocation;
    const describe = (): string[] => describeProblems(registry, findings, unchecked, colours);
    // Masking a code frame means parsing its file, which would be a third of a warm run.
    const blocks =
      invocation.format === "text" && findings.length > 0
        ? await project.recall("text", [findings, unchecked, colours.isColorSupported], describe)
        : undefined;

    printReport(invocation, {
      findings,
      unchecked,
      json: () => ({ findings, unchecked, summary }),
      text: () =>
        [
          ...(blocks ?? describe()),
          ...(hasTooManyWarnings ? [`Too many warnings: --max-warnings is ${maxWarnings}.`] : []),
          summaryLine(summary, unchecked.length),
        ].join("\n"),
    });
    return exitStatus(unchecked, errors > 0 || hasTooManyWarnings);
  },
} satisfies Command;

interface Result extends Pick<LintedProject, "unread" | "uncompared"> {
  /** `files` are those in which an edit can cause it; with none, it is always reported. */
  found: { problem: Problem; files?: string[] }[];
  keys: number;
}

async function lintAll(registry: Registry, severities: Severities): Promise<Result> {
  const { lintProject } = await import("#lint/lint-project");
  const { linted, ...rest } = lintProject(registry, { severities });
  const found = linted.map(({ problem, finding: { messageId, related = [], otherFiles = [] } }) => {
    const files = new Set([...[problem, ...related].map(({ file }) => file), ...otherFiles]);
    const isProjectWide =
      PROJECT_WIDE_RULES.includes(problem.rule as RuleName) && messageId !== "comment";
    return { problem, files: isProjectWide ? undefined : [...files] };
  });
  return { ...rest, found, keys: keysOf(registry).keys.length };
}

function summaryLine(
  { files, keys, errors, warnings, suppressed, fixedFiles }: Summary,
  unchecked: number,
): string {
  const parts = [
    errors + warnings === 0
      ? "no findings"
      : `${counted(errors, "error")}, ${counted(warnings, "warning")}`,
    ...(suppressed > 0 ? [`${suppressed} suppressed`] : []),
    ...(fixedFiles > 0 ? [`${counted(fixedFiles, "file")} fixed`] : []),
    ...(unchecked > 0 ? [`${unchecked} unchecked`] : []),
  ];
  return `Checked ${counted(files, "file")} and ${counted(keys, "key")}: ${parts.join(", ")}.`;
}
