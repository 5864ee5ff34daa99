import type { Problem } from "#lint/report";
import type { Unchecked } from "#registry/types";

/** The formats that CI systems read. */
export function formatForCi(
  format: "sarif" | "github",
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
): string {
  return JSON.stringify({ format, problems, unchecked });
}
