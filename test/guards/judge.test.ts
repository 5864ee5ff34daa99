import { expect, test } from "vitest";
import { judge } from "#guards/judge";
import { observe } from "#guards/observation";

const CALLED = [{ type: "calls", token: "t", count: 1 }];
const END = { type: "end" };
const PASS = { type: "test", name: "a", state: "passed" };
const fail = (message = "AssertionError: no") => ({
  ...{ type: "test", name: "a", state: "failed" },
  failure: { message, assertion: message.startsWith("Assertion") },
});
const seen = (entries, ending = {}) =>
  observe(entries, { late: false, milliseconds: 1000, log: "", ...ending }, "t", String);
const GREEN = seen([...CALLED, PASS, END]);
const RED = seen([...CALLED, fail(), END]);

async function judged(runs, { baseline = GREEN, required = true, count = 1 } = {}) {
  const made = [];
  const variants = Array.from({ length: count }, (_, index) => ({
    id: `v${index + 1}`,
    edit: { start: 0, end: 0, text: "window.open" },
    change: { file: "a.ts", line: 1, before: "a", after: "b" },
  }));
  const run = async (variant, limit) => runs[made.push([variant?.id ?? "control", limit]) - 1];
  return { ...(await judge({ variants, required, run }, baseline)), made };
}

test("each kill has its control, and a variant's limit follows from the baseline", async () => {
  const { verdict, made } = await judged([RED, GREEN, GREEN, RED, GREEN], { count: 3 });
  expect(made.map(([name]) => name)).toEqual(["v1", "control", "v2", "v3", "control"]);
  expect(made[0][1]).toEqual({ milliseconds: 8000, timed: false });
  expect(verdict).toBe("non-discriminating");
});

test("generated variants stop at the first kill", async () => {
  const { verdict, made } = await judged([GREEN, RED, GREEN], { count: 5, required: false });
  expect([verdict, made.length]).toEqual(["ok", 3]);
});

test("a function with no variant is not ok", async () => {
  expect((await judged([], { count: 0, required: false })).verdict).toBe("non-discriminating");
});

test.each([
  [
    "a syntax or type error",
    seen([{ type: "setup-failed", failure: fail("SyntaxError").failure }, END]),
    "never loaded",
  ],
  ["a stale module", seen([{ type: "calls", token: "old", count: 1 }, PASS, END]), "never loaded"],
  ["a time-out before loading", seen([], { late: true }), "never loaded"],
  ["a hang after passing", seen([...CALLED, PASS], { late: true }), "never ended"],
  [
    "an unknown global",
    seen([...CALLED, fail("ReferenceError: window is not defined"), END]),
    "window",
  ],
  [
    "the runner's time-out",
    seen([...CALLED, fail("Error: Test timed out in 5ms."), END]),
    "time-out",
  ],
  ["a filter that matches nothing", seen([...CALLED, END]), "no test matched"],
  ["a cut-off result", seen([...CALLED, PASS], { exit: {} }), "before its result was complete"],
  [
    "a bad exit",
    seen([...CALLED, PASS, END], { exit: { fault: "exited with status 1" } }),
    "no test failed",
  ],
  [
    "a signal",
    seen([...CALLED, fail()], { exit: { fault: "was killed", signalled: true } }),
    "killed",
  ],
])("%s is neither a kill nor a survival", async (_, run, words) => {
  const reason = expect.stringContaining(words);
  const runs = run.outcome.kind === "late" ? [run, run, GREEN] : [run, GREEN];
  expect(await judged(runs)).toMatchObject({ verdict: "error", reason, variants: [] });
});

test("a failure is no kill if the function never ran", async () => {
  const baseline = seen([PASS, END]);
  expect((await judged([RED, GREEN], { baseline })).verdict).toBe("error");
});

test("a variant that throws at import time is a kill by a crash", async () => {
  const thrown = seen([
    ...CALLED,
    { type: "setup-failed", failure: fail("TypeError").failure },
    END,
  ]);
  expect(await judged([thrown, GREEN])).toMatchObject({
    verdict: "ok",
    variants: [{ killedBy: "crash" }],
  });
});

const LATE = seen(CALLED, { late: true });
const TIMED_OUT = seen([...CALLED, fail("Error: Test timed out in 5000ms."), END]);

test("a variant that is late runs again, for much longer and with the project's time-outs", async () => {
  const { verdict, made } = await judged([LATE, GREEN]);
  expect(verdict).toBe("non-discriminating");
  expect(made.at(-1)).toEqual(["v1", { milliseconds: 50_000, timed: true }]);
});

test("the project's time-out is a kill only if the unchanged test keeps within it", async () => {
  const { variants, made } = await judged([LATE, TIMED_OUT, GREEN]);
  expect(variants).toMatchObject([{ outcome: "timeout" }]);
  expect(made.at(-1)).toMatchObject(["control", { timed: true }]);
  expect((await judged([LATE, TIMED_OUT, TIMED_OUT])).verdict).toBe("error");
});
