import type { GuardResult, UndeclaredTest } from "#guards/types";
import type { Problem } from "#lint/report";
import type { Unchecked } from "#registry/types";
import type { ExitStatus } from "../command.js";

export interface GuardsReport {
  guards: GuardResult[];
  unchecked: Unchecked[];
  /** Undefined for an ad-hoc check, which looks at one test only. */
  undeclared: UndeclaredTest[] | undefined;
  listUndeclared: boolean;
}

export function summaryOf({ guards, undeclared }: GuardsReport): {
  ok: number;
  nonDiscriminating: number;
  error: number;
  undeclared: number | undefined;
} {
  const count = (verdict: string): number => guards.filter((it) => it.verdict === verdict).length;
  return {
    ok: count("ok"),
    nonDiscriminating: count("non-discriminating"),
    error: count("error"),
    undeclared: undeclared?.length,
  };
}

export function statusOf(report: GuardsReport): ExitStatus {
  const { error, nonDiscriminating } = summaryOf(report);
  if (error > 0 || report.unchecked.length > 0) return 2;
  return nonDiscriminating > 0 ? 1 : 0;
}

export function asJson(report: GuardsReport): string {
  const { guards, unchecked, listUndeclared } = report;
  const undeclared = listUndeclared ? report.undeclared : undefined;
  return JSON.stringify({ guards, unchecked, undeclared, summary: summaryOf(report) }, null, 2);
}

/** For the formats that know only findings. */
export function asProblems({ guards, undeclared = [], listUndeclared }: GuardsReport): Problem[] {
  const place = (file: string, line: number): Omit<Problem, "rule" | "severity" | "message"> => {
    return { file, line, column: 1, endLine: line, endColumn: 1 };
  };
  const failing = guards.filter(({ verdict }) => verdict !== "ok");
  return [
    ...failing.map(({ file, line, test, target, verdict, reason }): Problem => {
      const message = `${verdict}: "${test}" guards ${target}. ${reason}`;
      return { ...place(file, line), rule: "guards", severity: "error", message };
    }),
    ...(listUndeclared ? undeclared : []).map(({ file, line, test }): Problem => {
      const message = `"${test}" promises a refusal and declares no guard.`;
      return { ...place(file, line), rule: "require-guard", severity: "warning", message };
    }),
  ];
}
