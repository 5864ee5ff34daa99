import { describe, expect, test } from "vitest";
import { auditSkips } from "#skips/audit";
import { loadReport } from "#skips/load-report";
import { parseReport } from "#skips/parse-report";
import { InputError } from "#support/errors";
import { run } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { LINKS, RUNNERS } from "../test/runners.js";

/** Runs one CI job in a checkout of its own, and gives its reports' texts. */
async function runJob(runner, job) {
  const source = (body) => `${runner.header}
    const on = (...jobs) => (jobs.includes("${job}") ? test : test.skip);
    describe("shop", () => { ${body} });`;
  const project = createProject(
    {
      ...runner.config,
      "package.json": "{}",
      [`a.${runner.file}`]: source(`
        on("linux", "mac")("signs in", () => {});
        on("linux")('pays <in> "€"', () => {});
        on()("exports", () => {});
        (on("mac") === test ? describe : describe.skip)("keychain", () => { test("unlocks", () => {}); });`),
      [`b.${runner.file}`]: source('test("exports", () => {});'),
    },
    { link: LINKS },
  );
  for (const command of runner.commands) await run(project.root, process.execPath, command);
  return runner.reports.map((report) => project.read(report));
}

describe.each(Object.entries(RUNNERS))("reports of %s", (_, runner) => {
  test("show which test ran in no job, in any mix of formats, unless they are cut off", async () => {
    const linux = await runJob(runner, "linux");
    const mac = await runJob(runner, "mac");
    const checkout = createProject({ [`a.${runner.file}`]: "", [`b.${runner.file}`]: "" });

    for (const texts of linux.flatMap((first) => mac.map((second) => [first, second]))) {
      checkout.write({ linux: texts[0], mac: texts[1] });
      const reports = ["linux", "mac"].map((job) => loadReport(checkout.root, checkout.path(job)));
      const { skips } = auditSkips(reports, []);

      expect(reports.flatMap((report) => report.gaps)).toEqual([]);
      expect(skips).toMatchObject([
        { test: "shop > exports", reports: ["linux", "mac"], ranElsewhere: false },
        { test: expect.stringContaining("keychain"), reports: ["linux"], ranElsewhere: true },
        { test: 'shop > pays <in> "€"', reports: ["mac"], ranElsewhere: true },
      ]);
      expect(skips.map((skip) => skip.reason)).toEqual([undefined, undefined, undefined]);
    }

    for (const text of linux.map((report) => report.trim())) {
      for (let length = text.length - 1; length >= 0; length -= 17) {
        expect(() => parseReport(Buffer.from(text.slice(0, length)))).toThrow(InputError);
      }
    }
  });
});
