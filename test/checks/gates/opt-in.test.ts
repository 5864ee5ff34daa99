import { expect, test } from "vitest";
import { optInEntriesInUse, proposeOptIns } from "#checks/gates/opt-in";
import { registryOf } from "../../support/registry.js";
import { keysIn } from "./support.js";

const TESTS = {
  "test/a.test.ts": `
    test.runIf(process.env.RUN_SOAK)("a", f);
    test.runIf(process.env.BENCH_ENABLED)("b", f);
    test.runIf(process.env.LIVE_API_KEY)("c", f);
    test.skipIf(process.env.SKIP_SLOW)("d", f);
    test.skipIf(!process.env.CI)("e", f);`,
};
const configured = (gates) => ({
  ...TESTS,
  "livegate.config.json": JSON.stringify({ gates: { report: "dormant", ...gates } }),
});

test("an entry is in use while a gate reads its key", () => {
  const files = configured({ optIn: { "RUN_*": "by hand", SKIP_SLOW: "open", GONE: "old" } });
  expect(keysIn(files)).toEqual(["BENCH_ENABLED", "LIVE_API_KEY"]);
  expect([...optInEntriesInUse(registryOf(files))]).toEqual(["RUN_*", "SKIP_SLOW"]);
});

test("reporting all gates still leaves out host facts and entries", () => {
  const files = configured({ report: "all", optIn: { "RUN_*": "by hand" } });
  expect(keysIn(files)).toEqual(["BENCH_ENABLED", "LIVE_API_KEY", "SKIP_SLOW"]);
});

test("proposes switches, and never a credential", () => {
  expect(proposeOptIns(registryOf(configured({})))).toEqual(["BENCH_ENABLED", "RUN_SOAK"]);
});

test("one deliberate switch excuses its whole gate", () => {
  const gate = {
    "test/a.test.ts": `test.runIf(process.env.RUN_SOAK && process.env.SOAK_URL)("a", f);`,
  };
  expect(keysIn({ ...configured({}), ...gate })).toEqual(["RUN_SOAK", "SOAK_URL"]);
  expect(keysIn({ ...configured({ optIn: { RUN_SOAK: "by hand" } }), ...gate })).toEqual([]);
});
