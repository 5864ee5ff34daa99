import type { TestEvent } from "node:test/reporters";
import { type Failure, failureOf, type Journal, NAME_SEPARATOR } from "../guard-run/protocol.js";
import { isSubtest } from "../guard-run/tracker.js";

type Selected = ReadonlyMap<string, readonly string[]>;

let run: { journal: Journal; selected: Selected } | undefined;

export function reportTo(journal: Journal, selected: Selected): void {
  run = { journal, selected };
}

interface NodeFailure {
  cause?: unknown;
  failureType?: string;
}

/** The reporter that Node is given. It writes to the journal, and prints nothing. */
export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const path: string[] = [];
  const reported = new Map<string, number>();
  // A test that fails for a subtest's sake is reported after it, without its error.
  let firstFailure: Failure | undefined;
  for await (const event of events) {
    if (event.type === "test:start") path.splice(event.data.nesting, Infinity, event.data.name);
    if (!run || (event.type !== "test:pass" && event.type !== "test:fail")) continue;
    const { nesting, skip, todo, details } = event.data;
    const name = [...path.slice(0, nesting), event.data.name].join(NAME_SEPARATOR);
    const error = "error" in details ? (details.error as NodeFailure) : undefined;
    const own = error && error.failureType !== "subtestsFailed";
    const failure = own ? failureOf(error.cause ?? error) : error && firstFailure;
    firstFailure = nesting === 0 ? undefined : (firstFailure ?? failure);
    if (run.selected.has(name) && details.type !== "suite") {
      const skipped = todo !== undefined || (skip !== undefined && !error);
      const state = skipped ? "skipped" : error ? "failed" : "passed";
      const index = reported.get(name) ?? 0;
      reported.set(name, index + 1);
      run.journal({ type: "test", name: run.selected.get(name)?.[index] ?? name, state, failure });
    } else if (own && failure) {
      const names = [...run.selected.keys()];
      if (names.some((it) => isSubtest(name, it))) continue;
      const around = names.some((it) => isSubtest(it, name)) || names.length === 0;
      run.journal(around ? { type: "setup-failed", failure } : { type: "stray", ...failure });
    }
  }
  run?.journal({ type: "end" });
  yield "";
}
