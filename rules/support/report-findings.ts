import type { TSESLint } from "@typescript-eslint/utils";
import type { Check, Finding } from "#checks/types";
import type { Suggestion } from "#fixes/types";
import type { Registry } from "#model/registry";
import type { Edit } from "#support/edits";
import type { Offsets } from "#support/offsets";
import { type Context, NOT_CHECKED } from "./create-rule.js";
import { subjectOf } from "./subject.js";

export interface Fixers<Found extends Finding, MessageId extends string> {
  /** An edit that is safe to make unasked. */
  fix?: (registry: Registry, file: string, finding: Found) => Edit[] | undefined;
  suggest?: (registry: Registry, file: string, finding: Found) => Suggestion<MessageId>[];
}

/** The whole of a rule: reports what its check finds in the file that ESLint holds. */
export function reportFindings<MessageId extends string, Found extends Finding<NoInfer<MessageId>>>(
  context: Context<MessageId>,
  check: Check<Found>,
  fixers: Fixers<Found, NoInfer<MessageId>> = {},
): TSESLint.RuleListener {
  const subject = subjectOf(context);
  const { target, withFixes } = subject;
  const reason = subject.takeProblem();
  const findings = subject.findings(context.id, check);
  // Most files have nothing to report, and a listener for each rule adds up over a long run.
  if (reason === undefined && findings.length === 0) return {};
  const { sourceCode } = context;
  const locOf = ({ start, end }: Offsets): TSESLint.AST.SourceLocation => ({
    start: sourceCode.getLocFromIndex(Math.min(start, sourceCode.text.length)),
    end: sourceCode.getLocFromIndex(Math.min(end, sourceCode.text.length)),
  });
  return {
    Program() {
      if (reason !== undefined) {
        context.report({
          loc: locOf({ start: 0, end: 0 }),
          messageId: NOT_CHECKED as MessageId,
          data: { reason },
        });
      }
      if (!target) return;
      const { registry, file } = target;
      for (const finding of findings) {
        const edits = withFixes ? fixers.fix?.(registry, file, finding) : undefined;
        const suggestions = withFixes ? (fixers.suggest?.(registry, file, finding) ?? []) : [];
        context.report({
          loc: locOf(finding),
          messageId: finding.messageId,
          data: finding.data,
          fix: edits && fixWith(edits),
          suggest: suggestions.map(({ edits, ...rest }) => ({ ...rest, fix: fixWith(edits) })),
        });
      }
    },
  };
}

function fixWith(edits: readonly Edit[]): TSESLint.ReportFixFunction {
  return (fixer) => edits.map(({ start, end, text }) => fixer.replaceTextRange([start, end], text));
}
