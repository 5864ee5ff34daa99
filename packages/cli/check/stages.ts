// The work of `check`, in stages that rest on different files. It is loaded only if one has to be redone.
import { hash } from "node:crypto";
import { commandCoverage, type Coverage, serviceCoverage } from "#checks/coverage";
import { PROJECT_WIDE_RULES, type RuleName, type Severities } from "#config/rules";
import { gapsIn, type LintedProject, lintEveryFile } from "#lint/lint-project";
import type { Problem } from "#lint/report";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { linesOf } from "#tools/texts";

export interface Recorded {
  problem: Problem;
  /** The files in which an edit can cause it. With none, it is reported whatever the paths. */
  files?: string[];
  /** What it is about, wherever it stands: its rule with each of its keys. */
  subjects: string[];
  /** Of its line. It is too short to give a value there away. */
  digest: string;
}

interface Stage {
  found: Recorded[];
  coverage: Coverage;
}

export function commandsStage(registry: Registry, severities: Severities): Stage {
  return {
    found: findingsOf(registry, severities),
    coverage: commandCoverage(registry, severities),
  };
}

export function keysStage(
  registry: Registry,
  severities: Severities,
): Stage & Omit<LintedProject, "linted"> & { keys: number } {
  return {
    found: findingsOf(registry, severities),
    ...gapsIn(registry, severities),
    coverage: serviceCoverage(registry, severities),
    keys: keysOf(registry).keys.length,
  };
}

export function findingsOf(registry: Registry, severities: Severities): Recorded[] {
  return lintEveryFile(registry, { severities }).map(({ problem, finding }): Recorded => {
    const { messageId, related = [], otherFiles = [], data } = finding;
    const { rule, file, line, key = `${messageId} ${data.name ?? ""}`, keys = [key] } = problem;
    const files = new Set([file, ...related.map((each) => each.file), ...otherFiles]);
    const isProjectWide = PROJECT_WIDE_RULES.includes(rule as RuleName) && messageId !== "comment";
    return {
      problem,
      files: isProjectWide ? undefined : [...files],
      subjects: keys.map((each) => `${rule} ${each}`),
      digest: hash("sha1", linesOf(registry, file).textOf(line).trim()).slice(0, 3),
    };
  });
}
