import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";

const REPORT_PEAK = `data:text/javascript,import fs from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => fs.writeSync(3, String(process.resourceUsage().maxRSS)));`;

/**
 * Times Node programs in turn, round after round, so that a busy moment slows them all. Gives each
 * one's median seconds and its peak memory.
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
        megabytes: Math.max(...each.map(({ megabytes }) => megabytes)),
      },
    ]),
  );
}

/**
 * Starts two programs at the same moment, and gives both times from the round with the median
 * ratio. Over a minute a shared machine's speed drifts by more than a plugin adds.
 */
export async function sideBySide(first, second, rounds) {
  const timed = async ({ cwd, args }) => {
    const started = performance.now();
    const [status] = await once(spawn(process.execPath, args, { cwd, stdio: "ignore" }), "exit");
    if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")} ended with ${status}.`);
    return { seconds: (performance.now() - started) / 1000 };
  };
  const pairs = [];
  while (pairs.length < rounds) pairs.push(await Promise.all([timed(first), timed(second)]));
  const ratio = ([a, b]) => b.seconds / a.seconds;
  return pairs.sort((a, b) => ratio(a) - ratio(b))[rounds >> 1];
}

export function runOnce({ cwd, args, before }) {
  before?.();
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...args], {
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
  return { seconds, megabytes: Number(output[3]) / 1024, stdout: output[1] };
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
