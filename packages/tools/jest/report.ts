import * as v from "valibot";
import { REASON_FIELD, splitTitle } from "#test/skip-reason";
import type { JsonReport, TestReport, TestResult } from "../reports/types.js";

const assertion = v.object({
  ancestorTitles: v.optional(v.array(v.string()), []),
  title: v.string(),
  status: v.picklist(["passed", "failed", "focused", "pending", "skipped", "disabled", "todo"]),
  location: v.nullish(v.object({ line: v.number() })),
  meta: v.nullish(v.object({ [REASON_FIELD]: v.optional(v.string()) })),
});

const report = v.object({
  wasInterrupted: v.optional(v.boolean()),
  testResults: v.array(
    v.object({
      name: v.optional(v.string()),
      status: v.optional(v.string()),
      assertionResults: v.array(assertion),
    }),
  ),
});

export const jestReport: JsonReport = { runners: ["Vitest", "Jest"], field: "testResults", read };

function read(json: unknown): TestReport {
  const { testResults, wasInterrupted } = v.parse(report, json);
  const gaps = testResults
    .filter((file) => file.status === "failed" && file.assertionResults.length === 0)
    .map((file) => `${file.name ?? "a test file"} failed before its tests were listed`);
  return {
    tests: testResults.flatMap((file, run) =>
      file.assertionResults.map((test) => ({ ...readTest(test), file: file.name, run })),
    ),
    gaps: wasInterrupted ? ["the run was interrupted", ...gaps] : gaps,
  };
}

function readTest(test: v.InferOutput<typeof assertion>): TestResult {
  const line = test.location?.line;
  if (["passed", "failed", "focused"].includes(test.status)) {
    return { titles: [...test.ancestorTitles, test.title], line, outcome: "ran" };
  }
  const { title, reason } = splitTitle(test.title);
  return {
    titles: [...test.ancestorTitles, title],
    line,
    outcome: test.status === "todo" ? "todo" : "skipped",
    reason: reason ?? test.meta?.[REASON_FIELD],
  };
}
