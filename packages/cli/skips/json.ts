import type { Outcome } from "./outcome.js";

export function asJson({ skips, findings, unchecked }: Outcome): object {
  const listed = skips.map((skip) => ({
    test: skip.test,
    file: skip.file ?? null,
    line: skip.line ?? null,
    reason: skip.reason ?? null,
    allowedBy: skip.allowedBy?.name ?? null,
    reports: skip.reports,
    ranElsewhere: skip.ranElsewhere,
  }));
  return { skips: listed, findings, unchecked };
}
