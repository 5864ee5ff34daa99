import type { Coverage } from "#checks/coverage";
import { counted, listOf } from "#support/wording";

export interface Summary {
  files: number;
  keys: number;
  errors: number;
  warnings: number;
  suppressed: number;
  fixedFiles: number;
  /** With `--base` or `--staged`: the findings that were there before, and are left out. */
  earlier?: number;
}

export function summaryLine(
  { files, keys, errors, warnings, suppressed, fixedFiles, earlier = 0 }: Summary,
  unchecked: number,
): string {
  const parts = [
    errors + warnings === 0
      ? "no findings"
      : `${counted(errors, "error")}, ${counted(warnings, "warning")}`,
    ...(suppressed > 0 ? [`${suppressed} suppressed`] : []),
    ...(earlier > 0 ? [`${earlier} from before this change left out`] : []),
    ...(fixedFiles > 0 ? [`${counted(fixedFiles, "file")} fixed`] : []),
    ...(unchecked > 0 ? [`${unchecked} unchecked`] : []),
  ];
  return `Checked ${counted(files, "file")} and ${counted(keys, "key")}: ${parts.join(", ")}.`;
}

/** To follow a summary of no findings. It is about the whole project, whatever the paths. */
export function coverageLine(coverage: Coverage): string {
  const both = (processes: number, tests: number): string =>
    listOf([
      ...(processes > 0 ? [`${processes} ${processes === 1 ? "process" : "processes"}`] : []),
      ...(tests > 0 ? [counted(tests, "test file")] : []),
    ]);
  const all = both(coverage.processes, coverage.testFiles);
  if (all === "") return " No process and no test file was looked at.";
  const unknown = both(coverage.unfollowedProcesses, coverage.unfollowedTestFiles);
  const hint = coverage.unfollowedTestFiles > 0 ? "livegate tests" : "livegate explain KEY";
  return unknown === ""
    ? ` Followed ${all}.`
    : ` Of ${all}, ${unknown} could not be followed (${hint} says why).`;
}
