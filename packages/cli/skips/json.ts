import type { Outcome } from "./outcome.js";

export function formatJson({ skips, findings, unchecked }: Outcome): string {
  const listed = skips.map((skip) => ({
    test: skip.test,
    file: skip.file ?? null,
    line: skip.line ?? null,
    reason: skip.reason ?? null,
    allowedBy: skip.allowedBy?.name ?? null,
    reports: skip.reports,
    ranElsewhere: skip.ranElsewhere,
  }));
  return JSON.stringify({ skips: listed, findings, unchecked }, null, 2);
}
