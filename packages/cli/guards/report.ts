import type { GuardResult, NamedTest } from "#guards/types";
import { type Problem, startOfLine } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { type ExitStatus, exitStatus } from "../command.js";

export interface GuardsReport {
  guards: GuardResult[];
  unchecked: Unchecked[];
  /** Undefined for an ad-hoc check, which looks at one test only. */
  undeclared: NamedTest[] | undefined;
  listUndeclared: boolean;
}

type Totals = Record<"ok" | "nonDiscriminating" | "error", number> & { undeclared?: number };

export function totalsOf({ guards, undeclared }: GuardsReport): Totals {
  const count = (verdict: string): number => guards.filter((it) => it.verdict === verdict).length;
  return {
    ok: count("ok"),
    nonDiscriminating: count("non-discriminating"),
    error: count("error"),
    undeclared: undeclared?.length,
  };
}

export function statusOf(report: GuardsReport): ExitStatus {
  const { error, nonDiscriminating } = totalsOf(report);
  return error > 0 ? 2 : exitStatus(report.unchecked, nonDiscriminating > 0);
}

export function guardsAsJson(report: GuardsReport): object {
  const { guards, unchecked, listUndeclared } = report;
  const undeclared = listUndeclared ? report.undeclared : undefined;
  return { guards, unchecked, undeclared, summary: totalsOf(report) };
}

/** For the formats that know only findings. */
export function asProblems({ guards, undeclared = [], listUndeclared }: GuardsReport): Problem[] {
  const failing = guards.filter(({ verdict }) => verdict !== "ok");
  return [
    ...failing.map(({ file, line, test, target, verdict, reason }): Problem => {
      const message = `${verdict}: "${test}" guards ${target}. ${reason}`;
      return { file, ...startOfLine(line), rule: "guards", severity: "error", message };
    }),
    ...(listUndeclared ? undeclared : []).map(({ file, line, test }): Problem => {
      const message = `"${test}" promises a refusal and declares no guard.`;
      return { file, ...startOfLine(line), rule: "require-guard", severity: "warning", message };
    }),
  ];
}
