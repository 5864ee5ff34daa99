import type { GuardResult, NamedTest } from "#guards/types";
import type { Unchecked } from "#sources/facts";
import { counted } from "#support/wording";

export interface GuardsReport {
  guards: GuardResult[];
  unchecked: Unchecked[];
  /** Undefined for a check that does not look at declarations. */
  undeclared: NamedTest[] | undefined;
  listUndeclared: boolean;
  /** The others may be controls, which are meant to pass. */
  oneSuffices?: boolean;
  /** Why there was nothing to check. */
  note?: string;
}

type Totals = Record<"ok" | "nonDiscriminating" | "error", number> & { undeclared?: number };

export function guardTotals({ guards, undeclared }: GuardsReport): Totals {
  const count = (verdict: string): number => guards.filter((it) => it.verdict === verdict).length;
  return {
    ok: count("ok"),
    nonDiscriminating: count("non-discriminating"),
    error: count("error"),
    undeclared: undeclared?.length,
  };
}

export function guardsSummary(report: GuardsReport): string {
  if (report.note !== undefined) return report.note;
  const { ok, nonDiscriminating, error, undeclared } = guardTotals(report);
  const verdicts = `${ok} ok, ${nonDiscriminating} non-discriminating, ${counted(error, "error")}`;
  const noun = report.oneSuffices ? "new or edited test" : "guard";
  const total = `${counted(report.guards.length, noun)}: ${verdicts}.`;
  if (report.oneSuffices && ok + error === 0)
    return `${total} None shows that the change is needed.`;
  if (undeclared === undefined) return total;
  const hint = undeclared > 0 && !report.listUndeclared ? " (--undeclared lists them)" : "";
  return `${total} ${counted(undeclared, "undeclared refusal test")}${hint}.`;
}
