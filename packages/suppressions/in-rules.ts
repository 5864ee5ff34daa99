// ESLint applies its own suppressions file. Ours is applied by the rules, so that what the command
// accepted also passes `eslint --max-warnings 0`, oxlint, and an ESLint that runs below the root.
import type { Finding } from "#checks/types";
import { silencerOf } from "#fixes/keys/silenced";
import type { Registry } from "#model/registry";
import { InputError } from "#support/errors";
import type { Suppression } from "./file.js";
import { readSuppressions } from "./suppressions.js";

/** The entries that the rules apply. A file that cannot be read accepts nothing. */
export function acceptedByRules({ root }: Registry): Suppression[] {
  try {
    const { eslint, own } = readSuppressions(root);
    // ESLint has to see the findings that its own file counts.
    return own.entries().filter(({ file, rule }) => eslint.count(file, rule) === 0);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** What a rule still reports of its findings in a script. */
export function unacceptedFindings<Found extends Finding>(
  registry: Registry,
  file: string,
  ruleId: string,
  findings: readonly Found[],
): readonly Found[] {
  const rule = ruleId.slice(ruleId.lastIndexOf("/") + 1);
  const count = findings.length > 0 ? acceptedCount(registry, file, rule) : 0;
  const tree = count > 0 ? registry.tree(file) : undefined;
  if (!tree) return findings;
  const isSilenced = silencerOf(tree, rule);
  // A silenced finding was never counted, and without it its comment would be reported as unused.
  const kept = findings.filter(
    ({ messageId, start }) => messageId === "unchecked" || isSilenced(start),
  );
  return findings.length - kept.length <= count ? kept : findings;
}

export function acceptedCount(registry: Registry, file: string, rule: string): number {
  const entries = acceptedByRules(registry);
  return entries.find((entry) => entry.file === file && entry.rule === rule)?.count ?? 0;
}
