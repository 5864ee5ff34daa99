// How a runner's command becomes a test run.
import type { ShellWord } from "#formats/shell/commands";
import type { Runner } from "#languages/javascript/test-calls";
import { remember } from "#support/collections";
import { lazy } from "#support/lazy";
import { isWithin } from "#support/paths";
import type { ProgramCall, TestRun } from "./launch.js";
import { packageAround } from "./npm/workspaces.js";
import { type Grammar, type RunContext, RunnerLine } from "./selection/command-line.js";
import { onlyIn } from "./selection/stages.js";
import { allOf, type Selector, undecided } from "./selection/verdicts.js";

/** How a runner reads its arguments. */
export interface RunReader {
  runner: Runner;
  grammar: Grammar;
  /** The options that narrow a run, as its operands do. */
  filters?: readonly string[];
  select(line: RunnerLine, context: RunContext): Selector;
}

const RUNS_NONE = [
  "mergereports",
  "list",
  "listtests",
  "version",
  "help",
  "clearcache",
  "showconfig",
];
const PASSES_EMPTY = "passwithnotests";
const CONFIG = ["config", "c", "configfile"];

/** `words` are the arguments after any subcommand. Empty if they ask for no test to run. */
export function testRun(
  call: ProgramCall,
  reader: RunReader,
  words: readonly ShellWord[] = call.args,
): TestRun[] {
  const { repository, cwd, resolve, place } = call;
  const line = new RunnerLine(words, reader.grammar);
  if (line.has(...RUNS_NONE)) return [];
  const home = cwd === undefined ? "" : (packageAround(repository, cwd)?.folder ?? "");
  const leaves = words.some(
    ({ value }) =>
      /^(?:-[^=]*=)?\.\./.test(value) && !isWithin(home, resolve(value.replace(/.*=/, "")) ?? ""),
  );
  const config = line.words(...CONFIG).at(-1);
  const filters = [...line.operands, ...line.words(...(reader.filters ?? []))];
  const globstar = call.mode.globstar;
  // Many jobs run one script, and its selection is worked out once.
  const id = JSON.stringify([reader.runner, call.program, cwd, globstar, place, words]);
  const selection = lazy(() =>
    remember(repository.memo(selections), id, () =>
      cwd === undefined
        ? undecided("the folder that it is started in is computed")
        : reader.select(line, { repository, cwd, place, globstar, resolve }),
    ),
  );
  const isComputed = line.operands.some(({ value }) => /^[$`]/.test(value));
  const open = allOf(onlyIn(leaves ? "" : home), undecided("its arguments are computed"));
  return [
    {
      kind: "tests",
      runner: reader.runner,
      cwd,
      args: call.args.map(({ value }) => value),
      folder: leaves ? "" : home,
      config: config && resolve(config.value),
      filters: filters.map(({ value }) => value),
      filteredAt: filters[0]?.from,
      passesEmpty: line.has(PASSES_EMPTY),
      isInteractive: line.has("watch", "watchall", "ui") && reader.runner !== "mocha",
      // A computed word may be any option, another configuration too.
      selects: isComputed ? open : (file) => selection()(file),
    },
  ];
}

function selections(): Map<string, Selector> {
  return new Map();
}
