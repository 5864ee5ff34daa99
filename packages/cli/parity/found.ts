import { compareGroups } from "#checks/parity/compare";
import { proposedAsDeclared, whyNoGroup } from "#checks/parity/propose";
import type { Registry } from "#model/registry";
import { forMarkdown, forTerminal } from "#support/plain-text";
import type { ExitStatus, Invocation } from "../command.js";
import { printReport } from "../output/report.js";
import { matricesAsMarkdown } from "./markdown.js";
import { matrixOf } from "./matrix.js";
import { matrixAsText } from "./text.js";

const NOT_DECLARED =
  "These backends were found to run the same code. No difference fails a build until its group is declared: livegate init proposes it.";

/** `livegate parity` in a project that declares no group. Nothing was promised, so nothing fails. */
export function showFoundGroups(invocation: Invocation, registry: Registry): ExitStatus {
  const comparisons = compareGroups(registry, proposedAsDeclared(registry));
  const groups = comparisons.map(matrixOf);
  const notes = [
    ...comparisons.flatMap(({ problems }) => problems.map(({ reason }) => reason)),
    groups.length > 0 ? NOT_DECLARED : `Nothing was compared: ${whyNoGroup(registry)}.`,
  ];
  printReport(invocation, {
    json: () => ({ findings: [], unchecked: [], groups, notes }),
    text: () =>
      (invocation.format === "markdown"
        ? ["## Backend parity", ...notes.map(forMarkdown), ...matricesAsMarkdown(groups)]
        : [
            ...groups.map((matrix) => matrixAsText(matrix, invocation.colours)),
            ...notes.map(forTerminal),
          ]
      ).join("\n\n"),
  });
  return 0;
}
