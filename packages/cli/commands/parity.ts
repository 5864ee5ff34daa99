import { comparisonsOf } from "#checks/parity/compare";
import { CONFIG_FILES } from "#config/defaults";
import { onlyRules, PROJECT_WIDE_RULES, severitiesOf } from "#config/rules";
import { lintProject } from "#lint/lint-project";
import { InputError } from "#support/errors";
import { counted } from "#support/wording";
import { applySuppressions, readSuppressions } from "#suppressions/suppressions";
import { type Command, exitStatus } from "../command.js";
import { describeProblems } from "../output/problems.js";
import { printReport } from "../output/report.js";
import { declareGaps } from "../parity/declare.js";
import { showFoundGroups } from "../parity/found.js";
import { reportAsMarkdown } from "../parity/markdown.js";
import { type Matrix, matrixOf } from "../parity/matrix.js";
import { matrixAsText } from "../parity/text.js";

export default {
  usage: "[--declare ISSUE]",
  formats: ["text", "json", "markdown", "sarif", "github"],
  options: {
    declare: {
      type: "string",
      value: "ISSUE",
      help: "Add today's differences to knownGaps under this issue",
    },
  },

  async run(invocation) {
    const issue = invocation.string("declare")?.trim();
    if (issue === "") throw new InputError("--declare needs the issue that tracks the gaps.");
    // Paths narrow nothing here, but one that does not exist is still a mistake.
    invocation.paths();
    let registry = await invocation.registry();
    const { file, parity: groups } = registry.config;
    if (file === undefined || groups.length === 0) {
      if (issue === undefined) return showFoundGroups(invocation, registry);
      throw new InputError(
        `There is no parity group in ${file ?? CONFIG_FILES[0]} to declare gaps in. livegate init proposes some.`,
      );
    }
    if (issue !== undefined) {
      const count = declareGaps(registry, file, issue);
      invocation.warn(
        count === 0
          ? "There is nothing to declare."
          : `Added ${counted(count, "difference")} to knownGaps in ${file}.`,
      );
      registry = await invocation.registry();
    }

    // Whoever runs this command wants the comparison, even if `check` is told to leave it out.
    const severities = severitiesOf(registry.config, ["backend-parity"]);
    const { linted, uncompared: unchecked } = lintProject(registry, {
      severities: onlyRules(severities, PROJECT_WIDE_RULES),
    });
    const found = linted
      .filter(({ finding }) => finding.messageId !== "comment")
      .map(({ problem }) => problem);
    const findings = applySuppressions(readSuppressions(registry.root), found).problems;

    const matrices = (): Matrix[] => comparisonsOf(registry).map(matrixOf);
    const { format, colours } = invocation;
    printReport(invocation, {
      findings,
      unchecked,
      json: () => ({ findings, unchecked, groups: matrices() }),
      text: () =>
        format === "markdown"
          ? reportAsMarkdown(matrices(), findings, unchecked)
          : [
              ...matrices().map((matrix) => `${matrixAsText(matrix, colours)}\n`),
              ...describeProblems(registry, findings, unchecked, colours),
            ]
              .join("\n")
              .trimEnd(),
    });
    return exitStatus(
      unchecked,
      findings.some(({ severity }) => severity === "error"),
    );
  },
} satisfies Command;
