import type { TestEvent } from "node:test/reporters";
import { type Failure, failureOf, type Journal, NAME_SEPARATOR } from "../guard-run/protocol.js";

let run: { journal: Journal; selected: ReadonlySet<string> } | undefined;

export function reportTo(journal: Journal, selected: ReadonlySet<string>): void {
  run = { journal, selected };
}

interface NodeFailure {
  cause?: unknown;
  failureType?: string;
}

/** The reporter that Node is given. It writes to the journal, and prints nothing. */
export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const path: string[] = [];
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
    firstFailure ??= failure;
    if (run.selected.has(name) && details.type !== "suite") {
      const skipped = todo !== undefined || (skip !== undefined && !error);
      const state = skipped ? "skipped" : error ? "failed" : "passed";
      run.journal({ type: "test", name, state, failure });
    } else if (own && failure && ![...run.selected].some((it) => isWithin(name, it))) {
      const around = [...run.selected].some((it) => isWithin(it, name)) || run.selected.size === 0;
      run.journal(around ? { type: "setup-failed", failure } : { type: "stray", ...failure });
    }
  }
  run?.journal({ type: "end" });
  yield "";
}

function isWithin(name: string, outer: string): boolean {
  return name.startsWith(outer + NAME_SEPARATOR);
}
