import { spawn } from "node:child_process";
import fs from "node:fs";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { BIN } from "../support/cli.js";
import { createProject } from "../support/project.js";
import { checkGuards, IMPORT_GUARDS, isRunning, projectWith } from "./support.js";

const PATIENTLY = { timeout: 120_000, interval: 50 };

/** The test starts a detached child, and records its own id and the child's before `then`. */
const fixture = (runner: string, then: string) => `
  -- src/spin.js --
  export function spin(n) { while (n > 0) n -= 1; return n; }
  -- test/spin.test.js --
  import { spawn } from "node:child_process"; import fs from "node:fs";
  import { test } from "${runner}"; ${IMPORT_GUARDS} import { spin } from "../src/spin.js";
  test("spins", guards(spin, { replace: [["n -= 1", "n -= 0"]] }, () => {
    const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 300000)"], { detached: true, stdio: "ignore" });
    child.unref();
    fs.appendFileSync(process.env.PIDS, process.pid + "\\n" + child.pid + "\\n");
    ${then}
  }));
  test("later", guards(spin, () => { spin(1); }));
  `;

// What a test writes in its project stays in the copy.
let outside: ReturnType<typeof createProject>;
beforeEach(() => {
  outside = createProject({ pids: "" });
  vi.stubEnv("PIDS", outside.path("pids"));
});
const pids = () => outside.read("pids").split("\n").filter(Boolean).map(Number);

test.each([
  ["vitest", "SIGKILL"],
  ["node:test", "SIGKILL"],
  ["node:test", "SIGINT"],
] as const)(
  "under %s, %s during a variant leaves no process, file or change",
  async (runner, signal) => {
    const project = projectWith(["vitest"], fixture(runner, "spin(1);"));
    const temporary = outside.path("tmp");
    fs.mkdirSync(temporary);
    const command = spawn(process.execPath, [BIN, "guards"], {
      cwd: project.root,
      env: { ...process.env, TMPDIR: temporary, TEMP: temporary },
      stdio: "ignore",
    });
    onTestFinished(() => void command.kill("SIGKILL"));
    await vi.waitFor(() => expect(pids().length).toBeGreaterThanOrEqual(4), PATIENTLY);
    command.kill(signal);
    await vi.waitFor(() => {
      expect(pids().filter(isRunning)).toEqual([]);
      expect(fs.readdirSync(temporary)).toEqual([]);
    }, PATIENTLY);
    expect(project.changed()).toEqual([]);
  },
);

test("what a global setup starts is ended with a runner that had to be killed", async () => {
  const project = projectWith(
    ["vitest"],
    `
    -- vitest.config.js --
    export default { test: { globalSetup: "./global.js" } };
    -- global.js --
    import { spawn } from "node:child_process"; import fs from "node:fs";
    export function setup() {
      const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 300000)"], { detached: true, stdio: "ignore" });
      fs.appendFileSync(process.env.PIDS, child.pid + "\\n");
      return () => void child.kill();
    }${fixture("vitest", "spin(1);")}`.replace(/^ +/gm, ""),
  );
  const { guard } = await checkGuards(project, "--test", "spins", "--timeout", "15");
  expect(guard("spins").reason).toContain("--timeout");
  await vi.waitFor(() => expect(pids().filter(isRunning)).toEqual([]), PATIENTLY);
});

test("--timeout ends a baseline that hangs, and what is left is not passed", async () => {
  const project = projectWith([], fixture("node:test", "for (;;);"));
  const { status, report } = await checkGuards(project, "--timeout", "4");
  const late = { verdict: "error", reason: expect.stringContaining("--timeout of 4 s") };
  expect(report.guards).toMatchObject([late, late]);
  expect(status).toBe(2);
  await vi.waitFor(() => expect(pids().filter(isRunning)).toEqual([]), PATIENTLY);
});
