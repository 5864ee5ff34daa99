import { byFile } from "#model/unchecked";
import type { Unchecked } from "#sources/facts";
import { CHANGE_OPTIONS, changeOf, resultsOfChange } from "../check/change.js";
import { resultsOf } from "../check/results.js";
import { chosenSeverities, RULE_OPTIONS } from "../check/rules.js";
import { coverageLine, type Summary, summaryLine } from "../check/summary.js";
import { settleSuppressions, SUPPRESSION_OPTIONS } from "../check/suppress.js";
import { type Command, exitStatus } from "../command.js";
import { isCheckable, pathsNotRead } from "../not-read.js";
import { problemsAsMarkdown } from "../output/markdown.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";

export default {
  usage: "[paths]",
  formats: ["text", "json", "markdown", "sarif", "github"],
  options: {
    ...CHANGE_OPTIONS,
    ...RULE_OPTIONS,
    fix: { type: "boolean", help: "Make the safe fixes" },
    "max-warnings": { type: "string", value: "N", help: "Fail on more warnings than this" },
    ...SUPPRESSION_OPTIONS,
  },

  async run(invocation) {
    const maxWarnings = invocation.integer("max-warnings", -1) ?? -1;
    const isInPaths = invocation.pathFilter();
    // The staged configuration is the one that counts.
    await invocation.registry({ needsConfig: !invocation.flag("staged") });
    const change = changeOf(invocation);
    const { project } = change ?? invocation;
    const isWanted = change?.ignoresPaths ? () => true : isInPaths;
    let { registry } = project;
    const severities = chosenSeverities(invocation, registry.config);
    const fixer = invocation.flag("fix") ? await import("../check/fix.js") : undefined;
    const fixed = fixer?.fixProject(invocation.project, severities, isWanted);
    if (fixed) registry = await invocation.registry();
    const result = change
      ? await resultsOfChange(change, severities)
      : { old: [], ...(await resultsOf(project, severities, "now")) };
    const old = new Set(
      change?.showsOld ? [] : result.old.map((index) => result.found[index]?.problem),
    );
    const places = new Map(
      result.found.map(({ problem, files }) => [fixed?.explain(problem) ?? problem, files]),
    );
    const passedOver = pathsNotRead(invocation, registry);
    const settled = settleSuppressions(invocation, {
      registry,
      severities,
      problems: [...places.keys()],
      isReported: (problem) => !old.has(problem) && (places.get(problem)?.some(isWanted) ?? true),
      source: project.source,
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
      ...(change && { earlier: old.size }),
    };
    const hasTooManyWarnings = maxWarnings >= 0 && summary.warnings > maxWarnings;

    const { colours } = invocation;
    const describe = (): string[] => describeProblems(registry, findings, unchecked, colours);
    // Masking a code frame means parsing its file, which would be a third of a warm run.
    const blocks =
      invocation.format === "text" && findings.length > 0
        ? await project.recall("text", [findings, unchecked, colours.isColorSupported], describe)
        : undefined;

    const { coverage } = result;
    const isClean = findings.length + unchecked.length === 0;
    const ending = [
      ...(hasTooManyWarnings ? [`Too many warnings: --max-warnings is ${maxWarnings}.`] : []),
      summaryLine(summary, unchecked.length) + (isClean ? coverageLine(coverage) : ""),
    ];
    printReport(invocation, {
      findings,
      unchecked,
      json: () => ({ findings, unchecked, summary, coverage }),
      text: () =>
        invocation.format === "markdown"
          ? ["## livegate", ...problemsAsMarkdown(findings, unchecked), ...ending].join("\n\n")
          : [...(blocks ?? describe()), ...ending].join("\n"),
    });
    return exitStatus(unchecked, errors > 0 || hasTooManyWarnings);
  },
} satisfies Command;
