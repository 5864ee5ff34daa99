// How a skip's reason travels to `livegate skips` in runners that have no place for one.

/** The field of a Vitest task's `meta`, which reaches the JSON report. */
export const REASON_FIELD = "skipReason";

/** The type of the annotation that reaches a JUnit report as a property, as Playwright's does. */
export const REASON_ANNOTATION = "skip";

const OPENING = " [skipped: ";

/** In Jest and Mocha, the title is all that reaches every reporter. */
export function titleWithReason(title: string, reason: string): string {
  return `${title}${OPENING}${reason}]`;
}

export function splitTitle(text: string): { title: string; reason?: string } {
  const start = text.indexOf(OPENING);
  if (start < 0 || !text.endsWith("]")) return { title: text };
  return { title: text.slice(0, start), reason: text.slice(start + OPENING.length, -1) };
}
