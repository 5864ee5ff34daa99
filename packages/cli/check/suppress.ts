import type { Problem } from "#lint/report";
import {
  applySuppressions,
  pruneSuppressions,
  readSuppressions,
  suppressAll,
} from "#lint/suppressions";
import type { Unchecked } from "#registry/types";
import { InputError } from "#support/errors";
import type { Invocation, Option } from "../command.js";

export const SUPPRESSION_OPTIONS: Record<string, Option> = {
  "suppress-all": { type: "boolean", help: "Record today's findings, so that only new ones fail" },
  "prune-suppressions": { type: "boolean", help: "Drop the records of findings that are gone" },
  "pass-on-unpruned-suppressions": { type: "boolean", help: "Do not fail on such records" },
};

/** Writes, prunes and applies bulk suppressions. `wasChecked` limits which may count as unused. */
export function settleSuppressions(
  invocation: Invocation,
  problems: readonly Problem[],
  wasChecked: (file: string, rule: string) => boolean,
): { problems: Problem[]; suppressed: number; unused: Unchecked[] } {
  const [writes, prunes] = [invocation.flag("suppress-all"), invocation.flag("prune-suppressions")];
  if (writes && prunes)
    throw new InputError("--suppress-all and --prune-suppressions cannot be used together.");
  const suppressions = readSuppressions(invocation.root);
  const written = [
    ...(writes ? suppressAll(suppressions, problems, invocation.project.registry.files) : []),
    ...(prunes ? pruneSuppressions(suppressions, problems, wasChecked) : []),
  ];
  for (const file of written) invocation.warn(`Wrote ${file}.`);
  const applied = applySuppressions(suppressions, problems, wasChecked);
  const unused = invocation.flag("pass-on-unpruned-suppressions") ? [] : applied.unused;
  return {
    problems: applied.problems,
    suppressed: applied.suppressed.length,
    // A count that is too high would let a new finding through.
    unused: unused.map(({ source, file, rule }) => ({
      file: source,
      reason: `it suppresses more ${rule} findings than ${file} has; run livegate check --prune-suppressions`,
    })),
  };
}
