import type { CheckVerdict } from "./gate-checks.js";

type Of<Kind> = Extract<CheckVerdict, { kind: Kind }>;

const SECRET_FIELD = /key|token|secret|pass|credential|auth|cookie/i;
const MOST_CAUSES = 4;

export function shutMessage(reason: string, subject: unknown, verdict: Of<"shut">): string {
  const detail = verdict.detail && `: ${verdict.detail}`;
  return `${reason} ${oneLine(`(${about(subject)}check "${verdict.check}" failed${detail})`)}`;
}

export function unreadableMessage(subject: unknown, verdict: Of<"unreadable">): string {
  const facts = `${about(subject)}check "${verdict.check}": ${causesOf(verdict.error)}`;
  return `could not read the instance (${oneLine(facts)})`;
}

function about(subject: unknown): string {
  return subject === undefined ? "" : `${nameOf(subject)}: `;
}

/** Reports are kept and shared, so a subject is named and never dumped. */
function nameOf(subject: unknown): string {
  if (Object(subject) !== subject) return String(subject);
  if (Array.isArray(subject)) return subject.map(nameOf).join(", ");
  const fields = subject as Record<string, unknown>;
  const names = [fields.name, fields.id].filter(isPlain);
  if (names.length > 0) return names.join(" ");
  if (typeof fields.href === "string") return fields.href.replace(/(?<=\/\/)[^/]*@|[?#].*/g, "");
  const shown = Object.entries(fields).flatMap(([field, value]) =>
    isPlain(value) && !SECRET_FIELD.test(field) ? [`${field}=${value}`] : [],
  );
  return shown.join(" ") || "a subject with no name or id";
}

function isPlain(value: unknown): value is string | number {
  return (typeof value === "string" && value !== "") || typeof value === "number";
}

/** `fetch` says only "fetch failed"; what went wrong is in the cause. */
function causesOf(error: unknown): string {
  const causes: string[] = [];
  let current = error;
  while (current !== undefined && causes.length < MOST_CAUSES) {
    const { message, code, cause } = Object(current) as Record<string, unknown>;
    causes.push(String([message, code, current].find(isPlain) ?? "an error with no message"));
    current = cause;
  }
  return causes.join(": ") || "an error with no message";
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}
