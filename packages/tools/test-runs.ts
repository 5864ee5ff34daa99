// How a runner's command becomes a test run.
import type { ShellWord } from "#formats/shell/commands";
import { ABSENT, type ConfigValue, NOT_KNOWN, textValue } from "#languages/facts/config-values";
import type { Runner } from "#languages/facts/names";
import { remember } from "#support/collections";
import { lazy } from "#support/lazy";
import { isWithin } from "#support/paths";
import { ConfigReader, configsInMode } from "./config-files.js";
import { isGiven } from "./environment.js";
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
const SET_BY_TOOLS =
  /^(?:NODE_ENV|HOME|PWD|PATH|(?:CI|GITHUB|GITLAB|RUNNER|VITEST|JEST|npm)(?:_.*)?)$/;
const LOADS_ENV_FILE = /dotenv|loadEnv|process\.env\.\w+ *(?:\?\?|\|\|)?=[^=]/;
const PASSES_EMPTY = "passwithnotests";
const CONFIG = ["config", "c", "configfile"];

/** `given` are the arguments after any subcommand. Empty if they ask for no test to run. */
export function testRun(
  call: ProgramCall,
  reader: RunReader,
  given: readonly ShellWord[] = call.args,
): TestRun[] {
  const { repository, cwd, resolve } = call;
  const words = given.filter((word) => !isUnsetVariable(call, word));
  const line = new RunnerLine(words, reader.grammar);
  if (line.has(...RUNS_NONE)) return [];
  const home = cwd === undefined ? "" : (packageAround(repository, cwd)?.folder ?? "");
  const leaves = words.some(
    ({ value }) =>
      /^(?:-[^=]*=)?\.\./.test(value) && !isWithin(home, resolve(value.replace(/.*=/, "")) ?? ""),
  );
  const config = line.words(...CONFIG).at(-1);
  const filters = [...line.operands, ...line.words(...(reader.filters ?? []))];
  const selection = lazy(() => selectorOf(call, reader, line, words));
  const isComputed = line.operands.some(({ value }) => /^[$`]/.test(value));
  const open = allOf(onlyIn(cwd ?? ""), undecided("its arguments are computed"));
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

function selectorOf(
  call: ProgramCall,
  reader: RunReader,
  line: RunnerLine,
  words: readonly ShellWord[],
): Selector {
  const { repository, program, cwd, place, resolve } = call;
  if (cwd === undefined) return undecided("the folder that it is started in is computed");
  const { globstar } = call.mode;
  const named = line.words("mode").at(-1);
  const mode = named ? (named.fixed ? named.value : undefined) : "test";
  const select = (configs: ConfigReader): Selector =>
    reader.select(line, { repository, configs, cwd, place, globstar, resolve });
  // Many jobs run one script, and few configurations choose their files by the environment.
  const id = JSON.stringify([program, cwd, globstar, place, words]);
  const inAny = remember(repository.memo(selections), id, () =>
    select(repository.memo(configsInMode, mode)),
  );
  const variable = (key: string, file: string): ConfigValue => {
    const value = valueIn(call, key);
    if (typeof value === "string") return textValue(value);
    return value === undefined && !LOADS_ENV_FILE.test(repository.text(file) ?? "")
      ? ABSENT
      : NOT_KNOWN;
  };
  const inThis = lazy(() => select(new ConfigReader(repository, { mode, variable })));
  return (file) => {
    const verdict = inAny(file);
    return verdict.is === "unknown" ? inThis()(file) : verdict;
  };
}

/**
 * Null if it is not known. A person may set anything. A job is taken to have only what some file
 * names, since an action or a machine does not set a project's own switches.
 */
function valueIn({ environment }: ProgramCall, key: string): string | undefined | null {
  const states = environment(key).filter((each) => each.state !== "unknown" || each.isNamed);
  const [only, another] = states;
  if (only?.state === "set" && !another) return only.value ?? null;
  const isJob = environment("CI").some(isGiven);
  return isJob &&
    !SET_BY_TOOLS.test(key) &&
    states.every(({ state }) => state === "unset" || state === "removed")
    ? undefined
    : null;
}

function isUnsetVariable(call: ProgramCall, { value }: ShellWord): boolean {
  const key = /^\$\{?([A-Z]\w*)\}?$/.exec(value)?.[1];
  // `${FOLDER:+--dir=$FOLDER}` is for a person who wants less.
  return /^\$\{\w+:?\+-/.test(value) || (key !== undefined && valueIn(call, key) === undefined);
}

function selections(): Map<string, Selector> {
  return new Map();
}
