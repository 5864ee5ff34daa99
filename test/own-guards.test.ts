// livegate's own most important refusals. `livegate guards` puts each defect in, and the test must fail.
import fs from "node:fs";
import { guards } from "eslint-plugin-livegate/test";
import { expect, test, vi } from "vitest";
import { parseArguments } from "#cli/arguments";
import check from "#cli/commands/check";
import checkGuards from "#cli/commands/guards";
import { Invocation } from "#cli/invocation";
import { parseConfig } from "#config/parse";
import { judge } from "#guards/judge";
import { observe } from "#guards/observation";
import { emptyEntry } from "#model/registry/entry";
import { parseReport } from "#skips/parse-report";
import { cacheFileOf, loadCache, saveCache } from "#sources/cache";
import { defineGate } from "#test/define-gate";
import { createProject } from "./support/project.js";

/** A command, in this process: a defect does not reach a child's built copy. */
async function livegate(command, files: string) {
  const parsed = parseArguments("", command.options, ["--root", createProject(files).root]);
  const invocation = new Invocation(command.formats, parsed);
  let output = "";
  invocation.print = (text) => (output += text);
  return { status: await command.run(invocation), output };
}

const DRIFTED = `
  -- src/server.js --
  export const token = process.env.ORCHARD_UPLOAD_TOKEN;
  -- .env.example --
  ORCHARD_UPLOAD_TOKN=made-up-value
  `;

test(
  "a file that cannot be parsed is exit 2, whatever else is found",
  guards(
    "#cli/command#exitStatus",
    { replace: [["unchecked.length > 0)", "unchecked.length > 0 && !fails)"]] },
    async () => {
      const broken = "-- src/broken.js --\n  const port = process.env.ORCHARD_PORT +;\n";
      const { status, output } = await livegate(check, DRIFTED + broken);
      expect(output).toContain("ORCHARD_UPLOAD_TOKN");
      expect(status).toBe(2);
    },
  ),
);

test(
  "a finding never shows the value beside its key",
  guards("#model/masking#maskedLine", { replace: [["maskedData(parts)", "parts"]] }, async () => {
    const { output } = await livegate(check, DRIFTED);
    expect(output).toContain("ORCHARD_UPLOAD_TOKN=");
    expect(output).not.toContain("made-up-value");
  }),
);

test(
  "an exception whose reason is blank is refused",
  guards(
    "#config/settings#describeSettings",
    { replace: [["v.regex(NOT_BLANK, needsReason)", "v.nonEmpty(needsReason)"]] },
    () => {
      const text = '{ "gates": { "optIn": { "RUN_SLOW": " " } } }';
      expect(() => parseConfig("livegate.config.json", text)).toThrow("needs a reason");
    },
  ),
);

test(
  "a report that is cut off is refused",
  guards(
    "#tools/reports/junit#parse",
    {
      replace: [['.replace(FORBIDDEN, "")', '.replace(/(?<!<\\/testsuite>)$/, "</testsuite>")']],
    },
    () => {
      const start = '<testsuite name="a"><testcase name="ran"/>';
      expect(parseReport(Buffer.from(`${start}</testsuite>`)).tests).toHaveLength(1);
      expect(() => parseReport(Buffer.from(start))).toThrow("cut off");
    },
  ),
);

test(
  "a report with no test is refused",
  guards(parseReport, { replace: [["tests.length === 0", "gaps.length > 0"]] }, () => {
    expect(() => parseReport(Buffer.from("<testsuites/>"))).toThrow("holds no test");
  }),
);

test(
  "an instance that cannot be read fails the test, and does not skip it",
  guards(
    "#test/gate-checks#askChecks",
    { replace: [['kind: "unreadable", check,', 'kind: "shut", detail: "", check,']] },
    guards(
      defineGate,
      { replace: [['onUnreadable = "fail"', 'onUnreadable = "skip"']] },
      async () => {
        const gate = defineGate({
          reason: "no credential",
          checks: { credential: () => Promise.reject(new Error("no answer")) },
        });
        const skip = vi.fn();
        // Not this test's own context, which the defect would skip, and so leave green.
        const running = { task: { context: { task: { meta: {} }, skip } } };
        await expect(gate.skipUnless(running)).rejects.toThrow("no answer");
        expect(skip).not.toHaveBeenCalled();
      },
    ),
  ),
);

test(
  "a cache that another version wrote is not read",
  guards("#sources/cache#headerOf", { replace: [["${VERSION} ", ""]] }, async () => {
    const { root } = createProject({});
    const entries = new Map([["a.js", emptyEntry("")]]);
    saveCache(root, entries);
    expect(loadCache(root).size).toBe(1);
    vi.resetModules();
    vi.doMock("#support/product", async (real) => ({ ...(await real()), VERSION: "0.0.0-other" }));
    (await import("#sources/cache")).saveCache(root, entries);
    vi.doUnmock("#support/product");
    expect(loadCache(root).size).toBe(0);
  }),
);

test(
  "a cache that was altered is not read",
  guards("#sources/cache#headerOf", { replace: [['hash("sha1", body)', "body.length"]] }, () => {
    const { root } = createProject({});
    saveCache(root, new Map([["a.js", emptyEntry("")]]));
    const file = cacheFileOf(root);
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("a.js", "b.js"));
    expect(loadCache(root).size).toBe(0);
  }),
);

test(
  "a run that finds no guard does not pass",
  guards(
    "#cli/guards/report#printGuards",
    { replace: [["exitStatus(unchecked", "exitStatus([]"]] },
    async () => {
      expect((await livegate(checkGuards, DRIFTED)).status).toBe(2);
    },
  ),
);

test(
  "a kill is not believed when the unchanged test then fails too",
  guards(
    judge,
    { replace: [['control.outcome.kind !== "passed"', 'control.outcome.kind === "broken"']] },
    async () => {
      const ran = (state: "passed" | "failed") =>
        observe(
          [
            { type: "calls", token: "t", count: 1 },
            { type: "test", name: "a", state },
            { type: "end" },
          ],
          { late: false, milliseconds: 1, log: "" },
          "t",
          String,
        );
      const edit = { start: 0, end: 1, text: "b" };
      const change = { file: "a.js", line: 1, before: "a", after: "b" };
      const variants = [{ id: "replace#1", edit, change }];
      const trial = { variants, required: true, run: () => Promise.resolve(ran("failed")) };
      expect((await judge(trial, ran("passed"))).verdict).toBe("error");
    },
  ),
);
