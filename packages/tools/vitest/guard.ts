import fs from "node:fs";
import path from "node:path";
import { childModule, knownOptions, runnerEntry, within } from "../guard-run/session.js";
import type {
  Exit,
  GuardAdapter,
  Launcher,
  RunnerSession,
  Setup,
  Supervised,
} from "../guard-run/types.js";

const text = { type: "string" } as const;
const OPTIONS = {
  config: { ...text, short: "c" },
  root: { ...text, short: "r" },
  ...{ dir: text, mode: text, environment: text, pool: text, configLoader: text, workspace: text },
  project: { ...text, multiple: true },
  globals: { type: "boolean" },
  dom: { type: "boolean" },
} as const;

const TEARDOWN_MS = 60_000;

export const vitestGuards: GuardAdapter = {
  open,
  isolation: "modules",
  timeoutMessage: /(?:Test|Hook) timed out in \d+ms/,
  workerVariables: ["VITEST", "VITEST_POOL_ID", "VITEST_WORKER_ID", "VITEST_MODE"],
};

/** Keeps one Vitest warm: its configuration and every unchanged module are compiled once. */
function open({ folder, env, args }: Setup, launcher: Launcher): RunnerSession {
  const planFile = path.join(launcher.folder(), "plan.json");
  const journal = launcher.journal();
  let host: Supervised | undefined;

  function start(from: string, testFiles: string[]): Supervised {
    const manifest = runnerEntry("vitest/package.json", from, testFiles);
    const entry = path.join(path.dirname(manifest), "dist", "node.js");
    const options = JSON.stringify(knownOptions(args, OPTIONS));
    const hostArgs = [childModule("tools/vitest/guard-host"), planFile, entry, options, journal];
    return launcher.start({ args: hostArgs, folder, env, ipc: true });
  }

  async function stop(stopped: Supervised): Promise<void> {
    host = undefined;
    await stopped.kill();
    launcher.settle(journal);
  }

  return {
    warmUp(from, testFile) {
      // A preload may be one of the project's files, which are not there yet.
      if (!/(?:^|\s)(?:-r|--require|--import|\S*-loader)\b/.test(env.NODE_OPTIONS ?? ""))
        host ??= start(from, [testFile]);
    },

    async run(plan, { milliseconds, deadline, stalled }) {
      fs.writeFileSync(planFile, JSON.stringify(plan));
      const current = (host ??= start(folder, plan.testFiles));
      const [ready, done] = [reply(current, "ready"), reply(current, "done")];
      send(current, "run");
      await within(deadline - performance.now(), Promise.race([ready, done]));
      const begun = performance.now();
      const result = await within(Math.min(milliseconds, deadline - begun), done, stalled);
      const elapsed = performance.now() - begun;
      current.process.removeAllListeners("message");
      if (result !== undefined) await stop(current);
      const exit = result === "late" ? undefined : result;
      return { exit, late: result === "late", milliseconds: elapsed, log: current.takeLog() };
    },

    async close(deadline) {
      const last = host;
      if (!last) return undefined;
      send(last, "close");
      const exit = await within(Math.min(TEARDOWN_MS, deadline - performance.now()), last.exited);
      await stop(last);
      const fault = exit === "late" ? "did not exit" : exit.fault;
      return fault === undefined ? undefined : { fault, log: last.takeLog() };
    },
  };
}

/** A host that is gone is noticed by its exit. */
function send(host: Supervised, message: string): void {
  host.process.send(message, () => undefined);
}

/** Settles with nothing on that message, or with the host's exit. */
function reply(host: Supervised, expected: string): Promise<Exit | undefined> {
  return new Promise((resolve) => {
    host.process.on("message", (message) => {
      if (message === expected) resolve(undefined);
    });
    void host.exited.then(resolve);
  });
}
