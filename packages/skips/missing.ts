// Holds what the model says that CI runs to what the reports show.
import { listTests } from "#checks/ci/listing";
import type { Registry } from "#model/registry";
import { groupBy } from "#support/collections";
import { baseName } from "#support/paths";
import type { LoadedReport } from "#tools/reports/types";

/** The test files that are listed as `runs` and that no report holds. Undefined if a report names no files. */
export function missingFromReports(
  registry: Registry,
  reports: readonly LoadedReport[],
): string[] | undefined {
  const results = reports.flatMap(({ tests }) => tests);
  if (
    reports.some(({ tests }) => tests.length > 0 && tests.every(({ file }) => file === undefined))
  )
    return undefined;
  const reported = groupBy(new Set(results.flatMap(({ file }) => file ?? [])), baseName);
  // A runner may write paths from a folder of its own, or from another machine's root.
  const isReported = (file: string): boolean =>
    reported
      .get(baseName(file))
      ?.some((other) => `/${file}`.endsWith(`/${other}`) || other.endsWith(`/${file}`)) ?? false;
  return listTests(registry, (file) => !isReported(file))
    .filter(({ status }) => status === "runs")
    .map(({ file }) => file);
}
