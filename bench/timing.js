import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

export const BIN = path.join(import.meta.dirname, "../dist/bundle/bin.js");

const TURN_MS = 300;

const REPORT_USAGE = `data:text/javascript,import fs from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => fs.writeSync(3, JSON.stringify(process.resourceUsage())));`;

/**
 * Times Node programs in turn, round after round, so that a busy moment slows them all. Gives each
 * one's median seconds, on the clock and of CPU time, and its peak memory.
 */
export function race(programs, rounds) {
  const runs = Object.fromEntries(Object.keys(programs).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, program] of Object.entries(programs)) runs[name].push(runOnce(program));
  }
  return Object.fromEntries(
    Object.entries(runs).map(([name, each]) => [
      name,
      {
        seconds: median(each.map(({ seconds }) => seconds)),
        cpu: { seconds: median(each.map(({ cpuSeconds }) => cpuSeconds)) },
        megabytes: Math.max(...each.map(({ megabytes }) => megabytes)),
      },
    ]),
  );
}

/**
 * Runs long programs in turns of a moment each, with the others stopped, and gives each one's
 * seconds. Each has every core, as it would alone, and all meet the same drift in the machine's
 * speed, which over a minute is more than a plugin adds.
 */
export async function inTurns(programs) {
  const runs = Object.entries(programs).map(([name, program]) => ({
    name,
    ...program,
    seconds: 0,
  }));
  try {
    for (
      let left = runs;
      left.length > 0;
      left = left.filter(({ status }) => status === undefined)
    ) {
      for (const run of left) await takeTurn(run);
    }
  } finally {
    for (const { child } of runs) child?.kill("SIGKILL");
  }
  return Object.fromEntries(runs.map(({ name, seconds }) => [name, { seconds }]));
}

async function takeTurn(run) {
  const started = performance.now();
  run.child?.kill("SIGCONT");
  run.child ??= spawn(process.execPath, run.args, { cwd: run.cwd, stdio: "ignore" });
  run.exit ??= once(run.child, "exit").then(([status]) => status);
  run.status = await Promise.race([run.exit, setTimeout(TURN_MS)]);
  run.child.kill("SIGSTOP");
  run.seconds += (performance.now() - started) / 1000;
  if (![undefined, 0, 1].includes(run.status))
    throw new Error(`${run.args.join(" ")} ended with ${run.status}.`);
}

export function runOnce({ cwd, args, before }) {
  before?.();
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const seconds = (performance.now() - started) / 1000;
  // A program that has failed ends quickly. Status 1 with a report only means findings.
  if (status !== 0 && (status !== 1 || output[1] === "")) {
    throw new Error(
      `${args.join(" ")} ended with ${status}:\n${output[1].slice(-800)}${output[2].slice(-800)}`,
    );
  }
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]);
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  return { seconds, cpuSeconds, megabytes: maxRSS / 1024, stdout: output[1] };
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
