import { askChecks, type CheckVerdict, type GateCheck } from "./gate-checks.js";
import { shutMessage, unreadableMessage } from "./gate-messages.js";
import { skipFor } from "./runners.js";

export interface GateOptions<Subject> {
  /** Starts the skip's reason, word for word. This is the text to put in `skips.allow`. */
  reason: string;
  /** Questions for the instance, by name. All must hold. They are asked in order. */
  checks: Record<string, GateCheck<Subject>>;
  /** What a check that throws, times out or gives no clear answer does to the test. Default: `"fail"`. */
  onUnreadable?: "fail" | "skip";
  /** Milliseconds that each check may take. Default: 4000. */
  timeout?: number;
}

/** Vitest's context or `{ task }`, node:test's `t`, Mocha's `this`, Playwright's or Jest's `test`. */
type RunningTest = { skip: (...args: never[]) => unknown } | { task: object };

export interface Gate<Subject> {
  /** Resolves if every check holds for the subject. Otherwise the test ends here. */
  skipUnless: (test: RunningTest, subject: Subject) => Promise<void>;
}

// Below the five seconds of Vitest and Jest, so that the failure names the check.
const DEFAULT_TIMEOUT = 4000;
const LONGEST_TIMER = 2 ** 31 - 1;
const OPTIONS = ["reason", "checks", "onUnreadable", "timeout"];

/** Defines a gate that asks the instance under test whether a test can run. */
export function defineGate<Subject = void>(options: GateOptions<Subject>): Gate<Subject> {
  const fault = faultIn(Object(options) as Record<string, unknown>);
  if (fault) throw new TypeError(`defineGate: ${fault}.`);
  const { reason, checks, onUnreadable = "fail", timeout = DEFAULT_TIMEOUT } = options;
  const verdicts = new Map<Subject, Promise<CheckVerdict>>();

  function verdictOn(subject: Subject): Promise<CheckVerdict> {
    const asked =
      verdicts.get(subject) ??
      askChecks(checks, subject, timeout).then((verdict) => {
        if (verdict.kind === "unreadable") verdicts.delete(subject);
        return verdict;
      });
    verdicts.set(subject, asked);
    return asked;
  }

  return {
    async skipUnless(test, subject) {
      const skip = skipFor(test, timeout);
      const verdict = await verdictOn(subject);
      if (verdict.kind === "open") return;
      if (verdict.kind === "shut") return skip(shutMessage(reason, subject, verdict));
      const message = unreadableMessage(subject, verdict);
      // With `reason` in it, the allow entry for a shut gate would excuse a broken instance too.
      if (onUnreadable === "skip") return skip(message.replaceAll(reason, "..."));
      throw new Error(message, { cause: verdict.error });
    },
  };
}

function faultIn(options: Record<string, unknown>): string | undefined {
  const { reason, checks, onUnreadable = "fail", timeout = DEFAULT_TIMEOUT } = options;
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) return `"${unknown}" is not an option; the options are ${OPTIONS.join(", ")}`;
  if (typeof reason !== "string" || !reason.trim()) return "`reason` must be some text";
  const named = typeof checks === "object" && !Array.isArray(checks) ? checks : null;
  const entries = Object.entries(named ?? {});
  if (entries.length === 0) return "`checks` must be an object with at least one named check";
  const constant = entries.find(([, check]) => typeof check !== "function");
  if (constant) return `the check "${constant[0]}" must be a function that asks the instance`;
  if (onUnreadable !== "fail" && onUnreadable !== "skip") {
    return '`onUnreadable` must be "fail" or "skip"';
  }
  if (typeof timeout !== "number" || !(timeout > 0 && timeout <= LONGEST_TIMER)) {
    return `\`timeout\` must be a number of milliseconds from 1 to ${LONGEST_TIMER}`;
  }
  return undefined;
}
