// Times `livegate refusals` on a Vitest project against one plain run of the tests under the same
// paths and, if the project has it installed, against Stryker on the files under them.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { printRow, ratio } from "./rows.js";
import { BIN, runOnce } from "./timing.js";

const [OF_PLAIN, OF_STRYKER] = [5, 0.1];
/** Stryker may need hours, so it is stopped once its row is settled. */
const STOP_AT = 1.1 / OF_STRYKER;

function timeStryker(cwd, paths, limitSeconds) {
  const bin = path.join(cwd, "node_modules/@stryker-mutator/core/bin/stryker.js");
  if (!fs.existsSync(bin)) return undefined;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "livegate-bench-"));
  const config = path.join(folder, "stryker.json");
  const tempDirName = ".stryker-bench";
  const mutate = [...paths.map((each) => `${each}/**/*.[jt]s`), "!**/*.{test,spec}.*"];
  const settings = { testRunner: "vitest", reporters: ["progress-append-only"] };
  fs.writeFileSync(config, JSON.stringify({ ...settings, mutate, tempDirName }));
  const started = performance.now();
  // `timeout` ends its workers too, one of which may be in an endless loop.
  const args = ["--signal=KILL", String(limitSeconds), process.execPath, bin, "run", config];
  const { status, stdout, stderr } = spawnSync("timeout", args, {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - started) / 1000;
  for (const each of [folder, path.join(cwd, tempDirName)])
    fs.rmSync(each, { recursive: true, force: true });
  const wasStopped = seconds >= limitSeconds;
  if (!wasStopped && status !== 0) throw new Error(`Stryker failed:\n${stdout}${stderr}`);
  return { seconds, stoppedAt: wasStopped && (stdout.match(/\d+\/\d+ tested/g)?.at(-1) ?? "none") };
}

const [given, ...paths] = process.argv.slice(2);
if (!given || paths.length === 0) {
  console.error("Usage: npm run bench:refusals -- DIR FOLDER...");
  process.exit(2);
}
const cwd = path.resolve(process.env.INIT_CWD ?? ".", given);
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--coverage.enabled=false", ...paths];
const plain = runOnce({ cwd, args: vitest });
const ours = runOnce({ cwd, args: [BIN, "refusals", "--no-cache", ...paths] });
console.log(`${given}. ${ours.stdout.trimEnd().split("\n").at(-1)}\n`);
printRow(ratio("refusals, against one plain run", ours, plain, OF_PLAIN));
const stryker = timeStryker(cwd, paths, ours.seconds * STOP_AT);
if (stryker) {
  const row = ratio("refusals, against Stryker", ours, stryker, OF_STRYKER);
  const stopped = stryker.stoppedAt ? `, stopped with ${stryker.stoppedAt}` : "";
  printRow({ ...row, from: row.from + stopped });
}
