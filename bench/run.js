// Prints livegate's speed as ratios, all taken in this one run. Exits with 1 if a limit is missed.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { measureEditor } from "./editor.js";
import { megabytesOfCode, PLAIN_RUNS } from "./python.js";
import { printRow, ratio } from "./rows.js";
import { BIN, inTurns, race, runOnce } from "./timing.js";
import { git, Workbench } from "./workbench.js";

const USAGE =
  "npm run bench [-- DIR] [--only command,change,staged,eslint,scale,editor,flags,python] [--python DIR] [--rounds N] [--compare]";
const PLUGIN = path.join(import.meta.dirname, "../dist/bundle/plugin.js");
const PRESETS = "plugin.configs.recommended, plugin.configs.deployment";
const TURBO_RULE =
  '{ plugins: { turbo: plugin }, rules: { "turbo/no-undeclared-env-vars": "warn" } }';
const IDLE_RULE =
  '{ plugins: { idle: { rules: { rule: { create: () => ({}) } } } }, rules: { "idle/rule": "warn" } }';
/** Keeps the command and the server from tuning V8. */
const UNTUNED = [
  "--import",
  'data:text/javascript,import v8 from "node:v8"; v8.setFlagsFromString = () => {};',
];
/** About as many files as a large public monorepo has. */
const PACKAGES = 40;
/** Files younger than this are read again on every run, whatever the cache holds. */
const SETTLING_MS = 2500;

const PARTS = {
  command({ root, staged, rounds, rivals }) {
    const check = { cwd: root, args: [BIN, "check"] };
    const edit = () => fs.appendFileSync(path.join(root, staged), "// edited\n");
    const reader = typicalScript(root, ({ via }) => via === "process.env");
    const shift = () => {
      const file = path.join(root, reader);
      fs.writeFileSync(file, `// edited\n${fs.readFileSync(file, "utf8")}`);
    };
    const times = race(
      {
        oxc: { cwd: root, args: [path.join(import.meta.dirname, "parse-all.js")] },
        cold: { cwd: root, args: [BIN, "check", "--no-cache"] },
        warm: check,
        edited: { ...check, before: edit },
        shifted: { ...check, before: shift },
        ...(rivals && { rival: { cwd: root, args: [rivals.dotenvDiff.entry] } }),
      },
      rounds,
    );
    return [
      ratio("check --no-cache, against oxc on all files", times.cold, times.oxc, 0.45),
      ratio("check, warm, against the same", times.warm, times.oxc, 0.1),
      ratio("check, warm, after an edit, against the same", times.edited, times.oxc, 0.12),
      ratio("The same, after one that moves a process.env read", times.shifted, times.oxc, 0.12),
      rivals &&
        ratio(`check --no-cache, against ${rivals.dotenvDiff.label}`, times.cold, times.rival, 1),
    ];
  },

  change({ root, staged, rounds }) {
    const edit = () => {
      fs.appendFileSync(path.join(root, staged), "// edited\n");
      git(root, "add", staged);
    };
    const flags = { plain: [], base: ["--base", "HEAD"], staged: ["--staged"] };
    const timesWith = (before) => {
      const runs = Object.entries(flags).map(([name, args]) => [
        name,
        { cwd: root, args: [BIN, "check", ...args], before },
      ]);
      for (const [, run] of runs) runOnce(run);
      return race(Object.fromEntries(runs), rounds * 3);
    };
    edit();
    const [warm, edited] = [timesWith(), timesWith(edit)];
    return [
      ratio("check --base, warm, against a warm check", warm.base, warm.plain, 1.5),
      ratio("The same, both after an edit", edited.base, edited.plain, 1.5),
      ratio("check --staged, warm, against a warm check", warm.staged, warm.plain, 1.5),
      ratio("The same, both after an edit", edited.staged, edited.plain, 1.5),
    ];
  },

  staged(run) {
    const { alone, ours, turbo } = eslintRuns(run, run.staged);
    const times = race({ alone, ours, ...(turbo && { turbo }) }, run.rounds * 3);
    return [
      added("Added to ESLint on one file, warm", [times.alone, times.ours], 0.5),
      turbo && added(`What ${run.rivals.turbo.label} adds to it`, [times.alone, times.turbo]),
    ];
  },

  async eslint(run) {
    const { idle, ours, turbo } = eslintRuns(run, ".");
    // Fills the cache with what only ESLint asks for, and shows that the run works.
    runOnce(ours);
    const rounds = [];
    while (rounds.length < run.rounds) {
      rounds.push(await inTurns({ idle, ours, ...(turbo && { turbo }) }));
    }
    const row = (measure, before, after, limit) =>
      middleOf(rounds.map((times) => added(measure, [times[before], times[after]], limit)));
    return [
      row("Added to eslint . with one other rule, warm", "idle", "ours", 0.05),
      turbo && row(`What ${run.rivals.turbo.label} adds to it`, "idle", "turbo"),
    ];
  },

  scale({ workbench, rounds }) {
    const cold = (packages) => ({
      cwd: workbench.generated(packages),
      args: [BIN, "check", "--no-cache"],
    });
    const times = race({ once: cold(PACKAGES), tenfold: cold(PACKAGES * 10) }, rounds);
    return [
      ratio("Ten times the files and keys (generated)", times.tenfold, times.once, 10),
      { measure: "Its peak memory, MB", value: times.tenfold.megabytes, limit: 600 },
    ];
  },

  async editor({ root }) {
    const { kinds, peakMegabytes, megabytesByQuarter, edits } = await measureEditor(root);
    const byQuarter = `${megabytesByQuarter.join(", ")} by quarter of ${edits} edits`;
    return [
      ...kinds.map(({ kind, p50Ms, p95Ms }) => ({
        measure: `Edit to diagnostics, ${kind}, p95, ms`,
        value: p95Ms,
        limit: 30,
        from: `median ${p50Ms}`,
      })),
      {
        measure: "The server's peak memory, MB",
        value: peakMegabytes,
        limit: 400,
        from: byQuarter,
      },
    ];
  },

  async flags({ root, rounds }) {
    const cold = (...flags) => ({ cwd: root, args: [...flags, BIN, "check", "--no-cache"] });
    const { tuned, untuned } = race({ tuned: cold(), untuned: cold(...UNTUNED) }, rounds);
    const peak = async (...flags) =>
      (await measureEditor(root, { edits: 600, command: [...flags, BIN] })).peakMegabytes;
    const [lower, higher] = [await peak(), await peak(...UNTUNED)];
    return [
      ratio("CPU time of check --no-cache, against no V8 flags", tuned.cpu, untuned.cpu, 0.9),
      {
        measure: "The server's peak memory, against no V8 flag",
        value: lower / higher,
        limit: 0.9,
        from: `${lower} MB against ${higher} MB`,
      },
    ];
  },

  python({ root, python, workbench, rounds }) {
    if (!python) return [];
    const cold = (cwd) => ({ cwd, args: [BIN, "check", "--no-cache"] });
    const guarded = workbench.guarded();
    const times = race(
      {
        scripts: cold(root),
        python: cold(python),
        guard: { cwd: guarded, args: [BIN, "guards"] },
        plain: { cwd: guarded, args: ["--eval", PLAIN_RUNS] },
      },
      rounds,
    );
    const perMegabyte = ({ seconds }, folder) => ({ seconds: seconds / megabytesOfCode(folder) });
    return [
      ratio(
        "A megabyte of the Python repository, against this one",
        perMegabyte(times.python, python),
        perMegabyte(times.scripts, root),
        2,
      ),
      ratio("One pytest guard, against three plain runs", times.guard, times.plain, 1.5),
    ];
  },
};

function eslintRuns({ root, workbench, rivals }, target) {
  const eslint = (...config) => ({ cwd: root, args: [...workbench.eslint(...config), target] });
  return {
    alone: eslint("alone"),
    idle: eslint("idle", undefined, IDLE_RULE),
    ours: eslint("livegate", PLUGIN, PRESETS),
    turbo: rivals && eslint("turbo", rivals.turbo.entry, TURBO_RULE),
  };
}

/** The round with the median value, and how far the others were from it. */
function middleOf(rows) {
  const sorted = rows.toSorted((a, b) => a.value - b.value);
  const middle = sorted[sorted.length >> 1];
  const range = [sorted[0], sorted.at(-1)].map(({ value }) => value.toFixed(3)).join(" to ");
  return { ...middle, from: `${middle.from}; ${range}` };
}

function added(measure, [before, after], limit) {
  return ratio(measure, { seconds: after.seconds - before.seconds }, before, limit);
}

/** The script of middling length among those that use the environment. */
function typicalScript(root, counts = () => true) {
  const { keys } = JSON.parse(
    runOnce({ cwd: root, args: [BIN, "keys", "--format", "json"] }).stdout,
  );
  const files = new Set(
    keys.flatMap(({ places }) => places.filter(counts).map(({ file }) => file)),
  );
  const size = (file) => fs.statSync(path.join(root, file)).size;
  const scripts = [...files]
    .filter((file) => /\.[jt]sx?$/.test(file))
    .sort((a, b) => size(a) - size(b));
  if (scripts.length === 0) throw new Error("No script there uses the environment.");
  return scripts[scripts.length >> 1];
}

async function main(workbench) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: "string", default: Object.keys(PARTS).join() },
      rounds: { type: "string", default: "3" },
      compare: { type: "boolean" },
      python: { type: "string" },
    },
  });
  const [parts, rounds] = [values.only.split(","), Number(values.rounds)];
  if (!parts.every((name) => name in PARTS) || !(rounds >= 1)) throw new Error(`Usage: ${USAGE}`);
  // npm runs a script in the package's folder, and says where the user was.
  const given = positionals[0] && path.resolve(process.env.INIT_CWD ?? ".", positionals[0]);
  if (given && !fs.existsSync(given)) throw new Error(`${given}: there is no such folder.`);
  const root = given ? workbench.copyOf(given) : workbench.generated(PACKAGES);
  const python =
    values.python &&
    workbench.copyOf(path.resolve(process.env.INIT_CWD ?? ".", values.python), "python");
  const rivals = values.compare ? workbench.installRivals() : undefined;
  await setTimeout(SETTLING_MS);
  const staged = typicalScript(root);
  const summary = runOnce({ cwd: root, args: [BIN, "check"] })
    .stdout.trimEnd()
    .split("\n")
    .at(-1);
  console.log(`${given ?? "A generated repository"}. ${summary}`);
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores, medians of ${rounds}. One file: ${staged}\n`,
  );
  for (const name of parts) {
    const rows = await PARTS[name]({ workbench, root, staged, rounds, rivals, python });
    rows.filter(Boolean).forEach(printRow);
  }
}

const workbench = new Workbench();
try {
  await main(workbench);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  workbench.remove();
}
