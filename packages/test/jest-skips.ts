import { JEST_BRIDGE, type Skip } from "./runners.js";
import { titleWithReason } from "./skip-reason.js";

interface Block {
  name: string;
  parent?: Block;
}

interface CircusTest extends Block {
  /** Each is an error, or a pair of an error and the place where the test was defined. */
  errors: unknown[];
  status?: string | null;
}

export interface CircusEvent {
  name: string;
  test?: CircusTest;
  concurrent?: boolean;
}

export interface CircusState {
  currentlyRunningTest?: CircusTest | null;
}

interface ExpectState {
  expectedAssertionsNumber: number | null;
  isExpectingAssertions: boolean;
  snapshotState?: { markSnapshotsAsCheckedForTest(name: string): void };
}

const EXPECT = Symbol.for("$$jest-matchers-object");

/** Turns the failure with which a gate ends a Jest test into a skip. One serves a test file. */
export class JestSkips {
  readonly #global: object;
  /** By the error that a gate threw, and by the test where that is known. */
  readonly #reasons = new Map<unknown, string>();
  #hasConcurrentTests = false;

  constructor(global: object, state: CircusState) {
    this.#global = global;
    Reflect.set(global, JEST_BRIDGE, () =>
      this.#skipOf(this.#hasConcurrentTests ? undefined : state.currentlyRunningTest),
    );
  }

  handle({ name, test, concurrent }: CircusEvent): void {
    if (name === "add_test" && concurrent) this.#hasConcurrentTests = true;
    if (name === "test_done" && test) this.#settle(test);
  }

  /** Knowing the test keeps the skip even if the error is caught, as `test.failing` does. */
  #skipOf(test: CircusTest | null | undefined): Skip {
    return (reason) => {
      const error = new Error(`Skipped: ${reason}`);
      this.#reasons.set(error, reason);
      if (test) this.#reasons.set(test, reason);
      const counts = { expectedAssertionsNumber: null, isExpectingAssertions: false };
      Object.assign(this.#expectState() ?? {}, counts);
      throw error;
    };
  }

  #settle(test: CircusTest): void {
    const reasons = test.errors.map((entry) => this.#reasons.get([entry].flat()[0]));
    const reason = reasons[0] ?? this.#reasons.get(test);
    // Any other error, such as a failed clean-up, still fails the test.
    if (reason === undefined || reasons.includes(undefined)) return;
    // Jest looks for a skipped test's snapshots under its new title, and `-u` would delete them.
    this.#expectState()?.snapshotState?.markSnapshotsAsCheckedForTest(titlesOf(test).join(" "));
    test.errors = [];
    test.status = "skip";
    test.name = titleWithReason(test.name, reason);
  }

  #expectState(): ExpectState | undefined {
    return (Reflect.get(this.#global, EXPECT) as { state: ExpectState } | undefined)?.state;
  }
}

function titlesOf({ name, parent }: Block): string[] {
  return parent ? [...titlesOf(parent), name] : [];
}
