import { PROJECT_WIDE_RULES, type RuleName, severitiesOf } from "#config/rules";
import { keysOf } from "#registry/keys";
import { counted } from "#support/wording";
import { settleSuppressions, SUPPRESSION_OPTIONS } from "../check/suppress.js";
import { type Command, exitStatus } from "../command.js";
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
    fix: { type: "boolean", help: "Make the safe fixes" },
    "max-warnings": { type: "string", value: "N", help: "Fail on more warnings than this" },
    ...SUPPRESSION_OPTIONS,
  },

  async run(invocation) {
    const maxWarnings = invocation.integer("max-warnings", -1) ?? -1;
    const isWanted = invocation.pathFilter();
    const fixer = invocation.flag("fix") ? await import("../check/fix.js") : undefined;
    const fixed = await fixer?.fixProject(invocation, isWanted);
    const registry = await invocation.registry();
    const severities = severitiesOf(registry.config);
    const wanted = registry.files.filter(isWanted);
    const result = await invocation.project.recall(wanted, async () => {
      const { lintProject } = await import("#lint/lint-project");
      const { linted, unchecked } = lintProject(registry, { severities, isWanted });
      const problems = linted.map(({ problem }) => problem);
      return { problems, unchecked, keys: keysOf(registry).keys.length };
    });
    const unread = new Set(result.unchecked.map(({ file }) => file));
    const settled = settleSuppressions(
      invocation,
      result.problems.map((problem) => fixed?.explain(problem) ?? problem),
      (file, rule) =>
        (severities[rule as RuleName] ?? "off") !== "off" &&
        !unread.has(file) &&
        registry.has(file) &&
        (isWanted(file) || PROJECT_WIDE_RULES.includes(rule as RuleName)),
    );
    const findings = settled.problems;
    const unchecked = [...result.unchecked, ...(fixed?.failures ?? []), ...settled.unused];
    const errors = findings.filter(({ severity }) => severity === "error").length;
    const summary: Summary = {
      files: wanted.filter(
        (file) =>
          !unread.has(file) &&
          (registry.hasMark(file, "script") || registry.hasMark(file, "format")),
      ).length,
      keys: result.keys,
      errors,
      warnings: findings.length - errors,
      suppressed: settled.suppressed,
      fixedFiles: fixed?.files ?? 0,
    };
    const hasTooManyWarnings = maxWarnings >= 0 && summary.warnings > maxWarnings;

    printReport(invocation, {
      findings,
      unchecked,
      json: () => ({ findings, unchecked, summary }),
      text: () =>
        [
          ...describeProblems(registry, findings, unchecked, invocation.colours),
          ...(hasTooManyWarnings ? [`Too many warnings: --max-warnings is ${maxWarnings}.`] : []),
          summaryLine(summary, unchecked.length),
        ].join("\n"),
    });
    return exitStatus(unchecked, errors > 0 || hasTooManyWarnings);
  },
} satisfies Command;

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
