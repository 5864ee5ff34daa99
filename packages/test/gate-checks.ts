/** A check's answer. `detail` is what the instance said, and goes into the skip's reason. */
export type GateAnswer = boolean | { ok: boolean; detail?: string | number | undefined };

/** Asks the instance one question about the subject. It throws if the instance cannot be read. */
export type GateCheck<Subject> = (
  subject: Subject,
  request: { signal: AbortSignal },
) => GateAnswer | PromiseLike<GateAnswer>;

export type CheckVerdict =
  | { kind: "open" }
  | { kind: "shut"; check: string; detail: string }
  | { kind: "unreadable"; check: string; error: unknown };

// Taken at load, before a test can install fake timers.
const { setTimeout, clearTimeout } = globalThis;

/** Asks in order and stops at the first no, so a check may rely on those before it. */
export async function askChecks<Subject>(
  checks: Record<string, GateCheck<Subject>>,
  subject: Subject,
  timeout: number,
): Promise<CheckVerdict> {
  for (const [check, ask] of Object.entries(checks)) {
    try {
      const answer = await withinTime(timeout, (signal) => ask(subject, { signal }));
      const { ok, detail } = readAnswer(answer);
      if (!ok) return { kind: "shut", check, detail };
    } catch (error) {
      return { kind: "unreadable", check, error };
    }
  }
  return { kind: "open" };
}

async function withinTime(
  timeout: number,
  ask: (signal: AbortSignal) => unknown,
): Promise<unknown> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(`timed out after ${timeout} ms`);
      reject(error);
      controller.abort(error);
    }, timeout);
  });
  try {
    return await Promise.race([late, ask(controller.signal)]);
  } finally {
    clearTimeout(timer);
  }
}

/** A field that is missing from a malformed reply arrives as `undefined`, which must not mean no. */
function readAnswer(answer: unknown): { ok: boolean; detail: string } {
  if (typeof answer === "boolean") return { ok: answer, detail: "" };
  const { ok, detail, headers } = Object(answer) as Record<string, unknown>;
  if (headers !== undefined) {
    throw new TypeError("it returned an HTTP response, whose error status would pass for a no");
  }
  if (typeof ok !== "boolean") {
    const found = answer === undefined || answer === null ? String(answer) : `a ${typeof answer}`;
    const what = found === "a object" ? "an object with no boolean `ok`" : found;
    throw new TypeError(`it returned ${what}, not a boolean or { ok, detail }`);
  }
  const isShown = ["string", "number", "boolean"].includes(typeof detail);
  return { ok, detail: isShown ? String(detail) : "" };
}
