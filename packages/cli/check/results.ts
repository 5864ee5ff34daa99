import type { Coverage } from "#checks/coverage";
import { CHANGE_RULE, onlyRules, RULE_NAMES, type RuleName, type Severities } from "#config/rules";
import type { LintedProject } from "#lint/lint-project";
import type { Project } from "#model/registry/project";
import { compareText } from "#support/collections";
import type { Recorded } from "./stages.js";

/** These look at few scripts, so an edit to most leaves their findings as they were. */
const ABOUT_COMMANDS: readonly RuleName[] = [
  "no-ignored-failure",
  "no-empty-check",
  "no-unrun-test",
];
const ABOUT_KEYS = RULE_NAMES.filter((it) => it !== CHANGE_RULE && !ABOUT_COMMANDS.includes(it));

/** All that a run finds, but for what needs a base. It is cached, so it is plain JSON. */
export interface Results extends Omit<LintedProject, "linted"> {
  found: Recorded[];
  keys: number;
  coverage: Coverage;
}

/** Each `topic` keeps its own last results. */
export async function resultsOf(
  project: Project,
  severities: Severities,
  topic: string,
): Promise<Results> {
  const [first, second] = [
    onlyRules(severities, ABOUT_COMMANDS),
    onlyRules(severities, ABOUT_KEYS),
  ];
  const commands = await project.recall(`${topic}-commands`, first, async (registry) =>
    (await import("./stages.js")).commandsStage(registry, first),
  );
  const keys = await project.recall(`${topic}-keys`, second, async (registry) =>
    (await import("./stages.js")).keysStage(registry, second),
  );
  const sum = (name: keyof Coverage): number => commands.coverage[name] + keys.coverage[name];
  return {
    ...keys,
    found: inOrder([...keys.found, ...commands.found]),
    coverage: {
      processes: sum("processes"),
      unfollowedProcesses: sum("unfollowedProcesses"),
      testFiles: sum("testFiles"),
      unfollowedTestFiles: sum("unfollowedTestFiles"),
    },
  };
}

export function inOrder(found: readonly Recorded[]): Recorded[] {
  return found.toSorted(
    ({ problem: a }, { problem: b }) =>
      compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
  );
}
