import { CONFIG_FILES } from "#config/defaults";
import type { Config } from "#config/types";
import { type Problem, startOfLine } from "#lint/report";
import type { Audit, SkippedTest } from "#skips/audit";
import { isAbsolute } from "#skips/same-file";
import type { Unchecked } from "#sources/facts";

export interface JudgedSkips extends Audit {
  findings: Problem[];
  unchecked: readonly Unchecked[];
  /** "withheld": a test may have run in a report that could not be read. */
  mustRun: "off" | "judged" | "withheld";
}

export function judgeSkips(
  audit: Audit,
  unchecked: readonly Unchecked[],
  config: Config,
  mustRun: boolean,
): JudgedSkips {
  const isJudged = mustRun && unchecked.length === 0;
  const findings = audit.skips.flatMap((skip) => [
    ...(skip.allowedBy ? [] : [unallowed(skip)]),
    ...(isJudged && !skip.ranElsewhere ? [neverRan(skip)] : []),
  ]);
  for (const { name, line } of isJudged ? audit.unused : []) {
    const message = `The skips.allow entry "${name}" matches no skipped test. Left there, it could hide one later. Delete it.`;
    findings.push(problem("no-stale-exception", config.file ?? CONFIG_FILES[0], line, message));
  }
  const state = isJudged ? "judged" : mustRun ? "withheld" : "off";
  return { ...audit, findings, unchecked, mustRun: state };
}

function unallowed(skip: SkippedTest): Problem {
  const fault = skip.reason
    ? `for a reason that skips.allow does not list: ${skip.reason}`
    : "with no reason, and its title holds no text from skips.allow.";
  return atTest("unallowed-skip", skip, `"${skip.test}" was skipped ${fault}`);
}

function neverRan(skip: SkippedTest): Problem {
  const why = skip.reason ? `: ${skip.reason}` : ".";
  const message = `"${skip.test}" ran in no job. It was skipped in ${skip.reports.join(", ")}${why}`;
  return atTest("never-ran", skip, message);
}

/** A finding goes to the report when that names no file of this project. */
function atTest(rule: string, { file, line, reports }: SkippedTest, message: string): Problem {
  if (file && !isAbsolute(file)) return problem(rule, file, line ?? 1, message);
  return problem(rule, reports[0] ?? "", 1, message);
}

function problem(rule: string, file: string, line: number, message: string): Problem {
  return { rule, severity: "error", file, ...startOfLine(line), message };
}
