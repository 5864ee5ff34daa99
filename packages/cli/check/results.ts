import { hash } from "node:crypto";
import { PROJECT_WIDE_RULES, type RuleName, type Severities } from "#config/rules";
import type { LintedProject } from "#lint/lint-project";
import type { Problem } from "#lint/report";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { linesOf } from "#model/texts";

export interface Recorded {
  problem: Problem;
  /** The files in which an edit can cause it. With none, it is reported whatever the paths. */
  files?: string[];
  /** What it is about, wherever it stands: its rule with each of its keys. */
  subjects: string[];
  /** Of its line. It is too short to give a value there away. */
  digest: string;
}

/** All that a run finds. It is cached, so it is plain JSON. */
export interface Results extends Pick<LintedProject, "unread" | "uncompared"> {
  found: Recorded[];
  keys: number;
}

export async function resultsOf(registry: Registry, severities: Severities): Promise<Results> {
  const { lintProject } = await import("#lint/lint-project");
  const { linted, ...rest } = lintProject(registry, { severities });
  const found = linted.map(({ problem, finding }): Recorded => {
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
  return { ...rest, found, keys: keysOf(registry).keys.length };
}
