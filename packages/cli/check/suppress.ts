import fs from "node:fs";
import path from "node:path";
import {
  CHANGE_RULE,
  isOn,
  PROJECT_WIDE_RULES,
  type RuleName,
  type Severities,
  severitiesOf,
} from "#config/rules";
import type { Problem } from "#lint/report";
import type { Registry } from "#model/registry";
import type { Unchecked } from "#sources/facts";
import type { Source } from "#sources/source";
import { groupBy } from "#support/collections";
import { InputError } from "#support/errors";
import {
  applySuppressions,
  pruneSuppressions,
  readSuppressions,
  suppressAll,
  type SuppressionScope,
} from "#suppressions/suppressions";
import type { Invocation, Option } from "../command.js";

export const SUPPRESSION_OPTIONS: Record<string, Option> = {
  "suppress-all": { type: "boolean", help: "Record today's findings, so that only new ones fail" },
  "prune-suppressions": { type: "boolean", help: "Drop the records of findings that are gone" },
  "pass-on-unpruned-suppressions": { type: "boolean", help: "Do not fail on such records" },
};

export interface Run {
  registry: Registry;
  source: Source;
  /** Of the rules that ran. */
  severities: Severities;
  /** All of the project's, whatever the paths. */
  problems: readonly Problem[];
  /** Whether a problem has a place among the paths. */
  isReported: (problem: Problem) => boolean;
  isWanted: (file: string) => boolean;
  /** Nothing went unchecked. Otherwise any file may have findings that this run cannot see. */
  isComplete: boolean;
}

/** Writes, prunes and applies bulk suppressions, and gives what is left to report. */
export function settleSuppressions(
  invocation: Invocation,
  run: Run,
): { problems: Problem[]; suppressed: number; faults: Unchecked[] } {
  const [writes, prunes] = [invocation.flag("suppress-all"), invocation.flag("prune-suppressions")];
  if (writes && prunes)
    throw new InputError("--suppress-all and --prune-suppressions cannot be used together.");
  const { registry, problems, isReported } = run;
  const suppressions = readSuppressions(registry.root, run.source);
  const isDeleted = (file: string): boolean => !fs.existsSync(path.join(registry.root, file));
  const scope = scopeOf(run, isDeleted, invocation.strings("rule").length > 0);
  const usual = severitiesOf(registry.config);
  // A count is for all of a rule's findings in a file.
  const reported = (): Problem[] =>
    [...groupBy(problems, ({ file, rule }) => `${rule} ${file}`).values()]
      .filter((group) => group.some(isReported))
      .flat()
      // ESLint would fail on an error's entry, if only a flag turned its rule on.
      .map((each) => (isOn(usual, each.rule) ? each : { ...each, severity: "warning" }));
  const written = [
    ...(writes ? suppressAll(suppressions, reported(), registry.files, scope) : []),
    ...(prunes ? pruneSuppressions(suppressions, problems, scope) : []),
  ];
  for (const file of written) invocation.warn(`Wrote ${file}.`);
  if (prunes && !run.isComplete)
    invocation.warn("Nothing was pruned: a finding may rest on what could not be checked.");

  const applied = applySuppressions(suppressions, problems, scope);
  const unused = invocation.flag("pass-on-unpruned-suppressions") ? [] : applied.unused;
  return {
    problems: applied.problems.filter(isReported),
    suppressed: applied.suppressed.filter(isReported).length,
    // A count that is too high would let a new finding through.
    faults: unused.map(({ source, file, rule }) => {
      const surplus = isDeleted(file)
        ? `${rule} findings in ${file}, which no longer exists`
        : `more ${rule} findings than ${file} has`;
      const reason = `it suppresses ${surplus}; run livegate check --prune-suppressions`;
      return { file: source, reason };
    }),
  };
}

function scopeOf(
  { registry, severities, isWanted, isComplete }: Run,
  isDeleted: (file: string) => boolean,
  isNarrowed: boolean,
): SuppressionScope {
  return (file, rule) => {
    const ran = isOn(severities, rule);
    if (!isComplete || rule === CHANGE_RULE) return false;
    if (!registry.has(file)) return isDeleted(file) && (ran || !isNarrowed);
    return ran && (isWanted(file) || PROJECT_WIDE_RULES.includes(rule as RuleName));
  };
}
