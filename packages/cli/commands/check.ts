import { PROJECT_WIDE_RULES, type RuleName, severitiesOf } from "#config/rules";
import type { Problem } from "#lint/report";
import { keysOf } from "#registry/keys";
import type { Unchecked } from "#registry/types";
import { counted } from "#support/wording";
import { settleSuppressions, SUPPRESSION_OPTIONS } from "../check/suppress.js";
import type { Command, Invocation } from "../command.js";
import { formatForCi } from "../output/machine.js";
import { describeProblems } from "../output/problems.js";

interface Summary {
  files: number;
  keys: number;
  errors: number;
  warnings: number;
  suppressed: number;
  fixedFiles: number;
}

const check: Command = {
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

    if (invocation.format === "text") {
      for (const block of describeProblems(registry, findings, unchecked, invocation.colour))
        invocation.print(block);
      if (hasTooManyWarnings)
        invocation.print(`Too many warnings: --max-warnings is ${maxWarnings}.`);
      invocation.print(summaryLine(summary, unchecked.length));
    } else printForPrograms(invocation, findings, unchecked, summary);

    if (unchecked.length > 0) return 2;
    return errors > 0 || hasTooManyWarnings ? 1 : 0;
  },
};

function printForPrograms(
  invocation: Invocation,
  findings: Problem[],
  unchecked: Unchecked[],
  summary: Summary,
): void {
  const { format, root } = invocation;
  const text =
    format === "sarif" || format === "github"
      ? formatForCi(format, findings, unchecked, root)
      : JSON.stringify({ findings, unchecked, summary }, null, 2);
  if (text !== "") invocation.print(text);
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

export default check;
