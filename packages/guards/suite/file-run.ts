// What became of one test file in a run of several.
import { isRunnerTimeout } from "#tools/guard-run/adapters";
import type { Failure, JournalEntry } from "#tools/guard-run/protocol";
import type { Ending } from "#tools/guard-run/types";
import { firstLine, ofType } from "../observation.js";

/** Stands for a test's name where a hook, or the file's own code, is meant. */
export const OUTSIDE_TESTS = "(outside its tests)";

export interface TestInRun {
  /** `timeout` is the runner's own. `hung` and `crashed` ended the run. */
  state: "passed" | "skipped" | "failed" | "timeout" | "hung" | "crashed";
  failure?: Failure;
  /** Of its declaration. */
  mark?: string;
}

export interface FileRun {
  /** In the order in which they ran. `OUTSIDE_TESTS` is here only if something went wrong there. */
  tests: Map<string, TestInRun>;
  takes: { refusal: string; tests: string[]; isOff: boolean }[];
  /** Why some of its tests have no result. */
  cutOff?: string;
  /** Why it was not started. */
  notRun?: string;
  /** Masks a failure's message, and gives its first line. */
  quote: (failure: Failure | undefined) => string;
  log: () => string;
}

export function isRed(test: TestInRun | undefined): boolean {
  return test?.state === "failed" || test?.state === "timeout" || test?.state === "hung";
}

export function notRunFor(reason: string): FileRun {
  return { tests: new Map(), takes: [], notRun: reason, quote: () => "", log: () => "" };
}

/** `entries` are those about this file or about none. `isOnly` if the run had no other file. */
export function fileRunOf(
  entries: readonly JournalEntry[],
  ending: Ending,
  context: { isOnly: boolean; isHung: (name: string) => boolean; mask: (text: string) => string },
): FileRun {
  const { isOnly, isHung, mask } = context;
  const tests = testsIn(entries, isHung);
  const has = (type: JournalEntry["type"]): boolean => entries.some((it) => it.type === type);
  const [broken] = ofType(entries, "broken");
  const [failure] = [
    ...ofType(entries, "setup-failed").map((entry) => entry.failure),
    ...ofType(entries, "stray").map(({ message }) => ({ message, assertion: false })),
  ];
  const states = [...tests.values()].map(({ state }) => state);
  const { late, exit } = ending;
  // A file that fails to load may end its process before the runner is there.
  const hasEnded = !late && !broken && !exit?.signalled && (has("end") || failure !== undefined);
  const isWhole =
    (has("file-end") || hasEnded) && !states.includes("hung") && !states.includes("crashed");

  if (failure) tests.set(OUTSIDE_TESTS, { state: "failed", failure });
  else if (isWhole && isOnly && exit?.fault && ![...tests.values()].some(isRed)) {
    const message = `its process ${exit.fault}, though no test failed`;
    tests.set(OUTSIDE_TESTS, { state: "crashed", failure: { message, assertion: false } });
  }
  const died = `its process ${exit?.fault ?? "exited"} before its results were complete`;
  const cause = broken ? mask(broken.message) : late ? "it did not end in time" : died;
  return {
    tests,
    takes: ofType(entries, "took"),
    cutOff: isWhole ? undefined : cause,
    quote: (it) => firstLine(mask(it?.message ?? "the test failed")),
    log: () => mask(ending.log),
  };
}

function testsIn(
  entries: readonly JournalEntry[],
  isHung: (name: string) => boolean,
): Map<string, TestInRun> {
  const tests = new Map<string, TestInRun>();
  const unended = new Set<string>();
  const marks = new Map(ofType(entries, "marked").map(({ name, mark }) => [name, mark]));
  for (const entry of entries) {
    if (entry.type === "began") unended.add(entry.name);
    if (entry.type === "ended" || entry.type === "test") unended.delete(entry.name);
    // A test may be reported for each of its phases, or by each of several projects.
    if (entry.type !== "test" || isRed(tests.get(entry.name))) continue;
    const { name, failure } = entry;
    const state = failure && isRunnerTimeout(failure.message) ? "timeout" : entry.state;
    if (state !== "skipped" || !tests.has(name))
      tests.set(name, { state, failure, mark: marks.get(name) });
  }
  const lastTries = new Map(ofType(entries, "ended").map(({ name, failure }) => [name, failure]));
  for (const [name, failure] of lastTries)
    if (failure && !tests.has(name))
      tests.set(name, { state: "failed", failure, mark: marks.get(name) });
  for (const name of unended)
    tests.set(name, { state: isHung(name) ? "hung" : "crashed", mark: marks.get(name) });
  return tests;
}
