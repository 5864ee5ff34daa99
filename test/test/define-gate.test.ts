import { afterEach, describe, expect, test, vi } from "vitest";
import { defineGate } from "#test/define-gate";

afterEach(() => {
  vi.useRealTimers();
});

/** The reason with which a gate skips. Real runners are in journeys.test.ts. */
async function reasonFor(gate, subject?) {
  const context = { task: { meta: {} }, skip: (reason) => Promise.reject({ reason }) };
  return gate.skipUnless({ task: { context } }, subject).catch((error) => error.reason ?? error);
}

const gateOf = (check, options = {}) =>
  defineGate({ reason: "needs a key", checks: { present: check }, ...options });

describe("answers", () => {
  test("are asked for once a subject, by concurrent and later callers alike", async () => {
    const check = vi.fn(async (agent) => agent === "a");
    const gate = gateOf(check);
    const ask = () => Promise.all(["a", "b", "a", "b"].map((agent) => reasonFor(gate, agent)));
    const shut = 'needs a key (b: check "present" failed)';

    expect(await ask()).toEqual([undefined, shut, undefined, shut]);
    expect(await ask()).toEqual([undefined, shut, undefined, shut]);
    expect(check.mock.calls.map(([agent]) => agent)).toEqual(["a", "b"]);
  });

  test("are not shared by subjects that print alike", async () => {
    const gate = gateOf(async (subject) => subject === 1 || subject.ready === true);
    const subjects = [1, "1", { id: 1, ready: true }, { id: 1 }];
    const reasons = await Promise.all(subjects.map((subject) => reasonFor(gate, subject)));
    expect(reasons.map(Boolean)).toEqual([false, true, false, true]);
  });

  test.each(["fail", "skip"])("are asked for again after a failure (%s)", async (onUnreadable) => {
    const check = vi.fn().mockRejectedValueOnce(new Error("HTTP 503")).mockResolvedValue(true);
    const gate = gateOf(check, { onUnreadable });
    expect(String(await reasonFor(gate))).toContain("HTTP 503");
    expect(await reasonFor(gate)).toBeUndefined();
  });

  test("stop at the first no", async () => {
    const second = vi.fn();
    const gate = defineGate({
      reason: "why",
      checks: { first: () => ({ ok: false, detail: 0 }), second },
    });
    expect(await reasonFor(gate)).toBe('why (check "first" failed: 0)');
    expect(second).not.toHaveBeenCalled();
  });

  test.each([
    [undefined, "returned undefined"],
    [null, "returned null"],
    ["false", "returned a string"],
    [0, "returned a number"],
    [{ ok: "yes" }, "no boolean `ok`"],
    [new Response("", { status: 500 }), "HTTP response"],
  ])("such as %o are neither yes nor no", async (answer, fault) => {
    const error = await reasonFor(gateOf(async () => answer));
    expect(error).toBeInstanceOf(Error);
    expect(error.message).toContain(fault);
  });

  test("time out under fake timers too, and the request is aborted", async () => {
    vi.useFakeTimers();
    const check = vi.fn(() => new Promise(() => undefined));
    const error = await reasonFor(gateOf(check, { timeout: 5 }));
    expect(error.message).toContain('check "present": timed out after 5 ms');
    expect(check.mock.calls[0][1].signal.aborted).toBe(true);
  });
});

describe("a reason", () => {
  test.each([
    [{ name: "b", id: 7, token: "hidden" }, "b 7"],
    [{ tenant: "t", region: "eu", apiKey: "hidden" }, "tenant=t region=eu"],
    [["t", { id: "b" }], "t, b"],
    [new URL("https://me:hidden@example.test/a?key=hidden"), "https://example.test/a"],
    [{}, "a subject with no name or id"],
    ["two\nlines", "two lines"],
  ])("names the subject %o", async (subject, name) => {
    const gate = gateOf(() => false);
    expect(await reasonFor(gate, subject)).toBe(`needs a key (${name}: check "present" failed)`);
  });

  test("for an unreadable instance never holds the gate's, even if the error does", async () => {
    const gate = gateOf(() => Promise.reject("it needs a key"), { onUnreadable: "skip" });
    expect(await reasonFor(gate)).toBe('could not read the instance (check "present": it ...)');
  });
});

describe("misuse", () => {
  test.each([[undefined], ["agent-b"], [{}], [test]])(
    "of skipUnless with %s for the test fails even when the gate is open",
    async (context) => {
      await expect(gateOf(() => true).skipUnless(context)).rejects.toThrow("first argument");
    },
  );

  test.each([
    [{ reason: " " }, "`reason`"],
    [{ checks: {} }, "at least one"],
    [{ checks: [() => true] }, "at least one named"],
    [{ checks: { present: true } }, 'the check "present"'],
    [{ onUnreadable: "pass" }, "`onUnreadable`"],
    [{ timeout: 0 }, "`timeout`"],
    [{ timeout: Infinity }, "`timeout`"],
    [{ timeoutMs: 5 }, '"timeoutMs" is not an option'],
  ])("of the options %o is refused", (options, fault) => {
    expect(() => gateOf(() => true, options)).toThrow(fault);
  });
});
