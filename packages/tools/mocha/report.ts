import * as v from "valibot";
import { groupBy } from "#support/collections";
import { splitTitle } from "#test/skip-reason";
import type { JsonReport, TestReport, TestResult } from "../reports/types.js";

const entry = v.object({
  title: v.string(),
  fullTitle: v.optional(v.string()),
  file: v.nullish(v.string()),
  speed: v.nullish(v.string()),
});
type Entry = v.InferOutput<typeof entry>;

const report = v.object({
  stats: v.optional(v.object({ pending: v.optional(v.number(), 0) }), {}),
  tests: v.array(entry),
  pending: v.array(entry),
});

export const mochaReport: JsonReport = { runners: ["Mocha"], field: "pending", read };

function read(json: unknown): TestReport {
  const { stats, tests, pending } = v.parse(report, json);
  // `tests` holds the pending ones too, unmarked. Only one that passed has a speed.
  const unmatched = groupBy(pending, keyOf);
  const results = tests.map((test) =>
    readTest(test, !test.speed && unmatched.get(keyOf(test))?.pop() !== undefined),
  );
  return {
    tests: [...results, ...[...unmatched.values()].flat().map((test) => readTest(test, true))],
    gaps:
      stats.pending > pending.length
        ? [`it counts ${stats.pending} pending but lists ${pending.length}`]
        : [],
  };
}

function keyOf({ file, fullTitle, title }: Entry): string {
  return JSON.stringify([file, fullTitle, title]);
}

function readTest(test: Entry, isPending: boolean): TestResult {
  const { title, reason } = isPending ? splitTitle(test.title) : { ...test, reason: undefined };
  const suites = test.fullTitle?.slice(0, test.fullTitle.length - test.title.length).trim();
  return {
    titles: suites ? [suites, title] : [title],
    file: test.file ?? undefined,
    outcome: isPending ? "skipped" : "ran",
    reason,
  };
}
