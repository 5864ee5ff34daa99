// ESLint reports an unused disable comment by itself. The command and the server must too, since
// one that silences nothing today hides the next finding on its line.
import { CHECKS } from "#checks/all";
import type { Finding } from "#checks/types";
import { CHANGE_RULE, RULE_NAMES } from "#config/rules";
import type { Registry } from "#model/registry";
import { uncheckedFiles } from "#model/unchecked";
import { unusedDirectives } from "./run-rules.js";

export function needlessComments(registry: Registry, file: string): Finding<"comment">[] {
  const text = registry.hasMark(file, "disables") ? registry.text(file) : undefined;
  // The finding that a comment is for may rest on a file that could not be read.
  if (text === undefined || uncheckedFiles(registry).length > 0) return [];
  // A rule that is off here may be on in ESLint, which obeys the same comment.
  const named = RULE_NAMES.filter((rule) => text.includes(rule));
  const found = named.map((rule) => ({
    rule,
    severity: "error" as const,
    findings: CHECKS[rule](registry, file),
  }));
  return unusedDirectives({ registry, file }, text, found).flatMap(({ rules, ...place }) => {
    // What it silences shows only against the base that it was written for.
    const needless = rules.filter((rule) => rule !== `livegate/${CHANGE_RULE}`);
    const data = { rules: needless.join(", ") };
    return needless.length > 0 ? { ...place, messageId: "comment" as const, data } : [];
  });
}
