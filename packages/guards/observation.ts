// What one run showed, from its journal and from how its process ended.
import type { Failure, JournalEntry, SelectedTest } from "#tools/guard-run/protocol";
import type { Ending } from "#tools/guard-run/types";

const LOG_LINES = 30;

type Outcome =
  | { kind: "passed" | "skipped" | "unmatched" | "not-included" | "late" }
  /** Only `summary` is masked, and so fit to be shown. */
  | { kind: "failed"; failure: Failure; summary: string }
  /** The run says nothing about the test. */
  | { kind: "broken"; why: string };

export interface Observation {
  outcome: Outcome;
  /** Whether the very text that this run was given was evaluated. */
  loaded: boolean;
  calls: number;
  /** The variants whose places ran. */
  reached: ReadonlySet<string>;
  /** The names of the selected tests, and of those that were passed over. */
  selected: string[];
  others: string[];
  milliseconds: number;
  log: string;
}

type Mask = (text: string) => string;

export function observe(
  entries: readonly JournalEntry[],
  ending: Ending,
  token: string,
  mask: Mask,
): Observation {
  const calls = ofType(entries, "calls").filter((entry) => entry.token === token);
  return {
    outcome: outcomeOf(entries, ending, mask),
    loaded: calls.length > 0 || ofType(entries, "loaded").some((entry) => entry.token === token),
    calls: calls.reduce((sum, { count }) => sum + count, 0),
    reached: new Set(ofType(entries, "reached").map(({ variant }) => variant)),
    selected: ofType(entries, "test").map(({ name }) => name),
    others: [...new Set(ofType(entries, "other").map(({ name }) => name))].map(mask),
    milliseconds: ending.milliseconds,
    // Few logs are ever shown.
    get log() {
      return mask(ending.log);
    },
  };
}

function outcomeOf(entries: readonly JournalEntry[], { late, exit }: Ending, mask: Mask): Outcome {
  const quote = (message: string): string => firstLine(mask(message));
  const broken = (why: string): Outcome => ({ kind: "broken", why });
  const tests: SelectedTest[] = ofType(entries, "test");
  const failed = tests.find(({ state }) => state === "failed");
  const passed = tests.some(({ state }) => state === "passed");
  const around = ofType(entries, "setup-failed")[0]?.failure;
  // What fails round a test that has passed, such as its suite's last hook, is not its doing.
  const prevented = passed ? undefined : around;
  const failure = failed
    ? (failed.failure ?? { message: "the test failed", assertion: false })
    : prevented;
  const [fault] = ofType(entries, "broken");
  const stray = around ?? ofType(entries, "stray")[0];
  const ended = ofType(entries, "end").length > 0;
  const red = failure && ({ kind: "failed", failure, summary: quote(failure.message) } as const);

  if (fault) return broken(mask(fault.message));
  // A test that fails before its clean-up can keep the process alive.
  if (late) return red ?? { kind: "late" };
  if (exit?.signalled) return broken(`the test's process ${exit.fault ?? "died"}`);
  if (!ended && !failure) {
    return broken(`the test's process ${exit?.fault ?? "exited"} before its result was complete`);
  }
  if (red) return red;
  if (ofType(entries, "not-included").length > 0) return { kind: "not-included" };
  if (stray) return broken(`there was an error outside the test (${quote(stray.message)})`);
  if (exit?.fault) return broken(`the test's process ${exit.fault}, though no test failed`);
  if (tests.length === 0) return { kind: "unmatched" };
  return { kind: passed ? "passed" : "skipped" };
}

/** As much of a log as a report shows. */
export function tailOf(log = ""): string | undefined {
  const lines = log.split(/\r?\n/).filter((text) => text.trim() !== "");
  return lines.slice(-LOG_LINES).join("\n") || undefined;
}

export function firstLine(message: string): string {
  const [line = ""] = message.trim().split("\n");
  return line.length > 200 ? `${line.slice(0, 200)}...` : line;
}

export function ofType<Type extends JournalEntry["type"]>(
  entries: readonly JournalEntry[],
  type: Type,
): (JournalEntry & { type: Type })[] {
  return entries.filter((entry): entry is JournalEntry & { type: Type } => entry.type === type);
}
