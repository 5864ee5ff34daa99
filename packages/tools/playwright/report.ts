import * as v from "valibot";
import type { JsonReport, TestReport, TestResult } from "../reports/types.js";

const annotations = v.optional(
  v.array(v.object({ type: v.string(), description: v.nullish(v.string()) })),
  [],
);

const spec = v.object({
  title: v.string(),
  file: v.optional(v.string()),
  line: v.optional(v.number()),
  tests: v.array(
    v.object({
      projectName: v.optional(v.string()),
      status: v.picklist(["expected", "unexpected", "flaky", "skipped"]),
      annotations,
      results: v.optional(v.array(v.object({ annotations })), []),
    }),
  ),
});

interface Suite {
  title: string;
  specs?: v.InferOutput<typeof spec>[] | undefined;
  suites?: Suite[] | undefined;
}

const suite: v.GenericSchema<unknown, Suite> = v.object({
  title: v.string(),
  specs: v.optional(v.array(spec)),
  suites: v.optional(v.array(v.lazy(() => suite))),
});

const report = v.object({
  config: v.optional(v.object({ rootDir: v.optional(v.string()) }), {}),
  suites: v.array(suite),
  errors: v.optional(v.array(v.unknown()), []),
});

export const playwrightReport: JsonReport = { runners: ["Playwright"], field: "suites", read };

function read(json: unknown): TestReport {
  const { config, suites, errors } = v.parse(report, json);

  function testsOf({ specs = [], suites: inner = [] }: Suite, titles: string[]): TestResult[] {
    const own = specs.flatMap(({ title, file, line, tests }) =>
      tests.map((test): TestResult => ({
        titles: [...titles, title],
        file: file && config.rootDir ? `${config.rootDir}/${file}` : file,
        line,
        outcome: test.status === "skipped" ? "skipped" : "ran",
        reason:
          [test, ...test.results]
            .flatMap((holder) => holder.annotations)
            .find(({ type, description }) => ["skip", "fixme"].includes(type) && description)
            ?.description ?? undefined,
        run: test.projectName,
      })),
    );
    return [...own, ...inner.flatMap((child) => testsOf(child, [...titles, child.title]))];
  }

  return {
    // The outermost suites are the files.
    tests: suites.flatMap((file) => testsOf(file, [])),
    gaps:
      errors.length > 0 ? ["the run had an error outside its tests, so some may be missing"] : [],
  };
}
