// What the runners' command lines have in common.
import type { ShellWord } from "#formats/shell/commands";
import type { Runner } from "#languages/javascript/test-calls";
import type { ScriptTree } from "#languages/javascript/tree";
import { isWithin } from "#support/paths";
import { type ProgramCall, speaksOfTests, type TestRun } from "./launch.js";
import { packageAround } from "./npm/workspaces.js";
import { patternOf, readOptions } from "./options.js";
import type { Repository } from "./repository.js";
import { configScript, configTree } from "./setup.js";

const CONFIG = ["--config", "-c", "--config-file"];
const PROJECT = ["--project", "--projects", "--selectProjects"];
const ROOTS = ["--root", "--rootDir", "--dir", ...CONFIG, ...PROJECT];
const SWITCH = /^--(?:run|ci|coverage|test|runInBand|passWithNoTests|silent|verbose|exit|no-.*)$|=/;
const PATH_OPTION = /^--(?:dir|testPathPatterns?|spec)$/;
const RUNS_NONE = /^--(?:merge-?[rR]eports|list|listTests|version|clearCache)(?:=|$)/;

/** `filters` are the arguments after any subcommand. Empty if they ask for no test to run. */
export function testRun(call: ProgramCall, runner: Runner, filters = call.args): TestRun[] {
  if (filters.some(({ value }) => RUNS_NONE.test(value))) return [];
  const { repository, cwd, resolve } = call;
  const options = readOptions(filters, ROOTS);
  // A runner may look upwards for its configuration, as far as its package.
  const home = cwd === undefined ? "" : (packageAround(repository, cwd)?.folder ?? "");
  const leaves = [...options.values(...ROOTS), ...filters.map(patternOf)].some(
    (each) => each.startsWith("..") && !isWithin(home, resolve(each) ?? ""),
  );
  const config = options
    .values(...CONFIG)
    .map(resolve)
    .at(-1);
  const paths = cwd === undefined || leaves ? "any" : pathFilters(filters);
  const isPartial =
    paths === "any" || options.has(...ROOTS.filter((name) => !config || !CONFIG.includes(name)));
  return [
    {
      kind: "tests",
      runner,
      cwd,
      args: call.args.map(({ value }) => value),
      folder: leaves ? "" : home,
      config,
      ...(paths !== "any" && paths.length > 0 && { paths }),
      ...(isPartial && { isPartial }),
    },
  ];
}

/** The files, folders or parts of names that a runner is limited to, if its arguments leave no doubt. */
function pathFilters(words: readonly ShellWord[]): string[] | "any" {
  const paths: string[] = [];
  for (const [index, word] of words.entries()) {
    const [, option = words[index - 1]?.value ?? "", value = ""] =
      /^(?:(-[^=]*)=)?([^]*)$/.exec(word.value) ?? [];
    if (value.startsWith("-")) continue;
    const isValue =
      word.value !== value || (option.startsWith("-") && option !== "--" && !SWITCH.test(option));
    if (isValue && !PATH_OPTION.test(option)) {
      // It is probably the option's value, but if it is a test's path it widens the run.
      const isOwnValue =
        word.value !== value || /^(?:-c|-r|--config|--require|--import|--loader)$/.test(option);
      if (!isOwnValue && speaksOfTests(value) && value.includes("/")) return "any";
    } else if (!word.fixed || !/^[\w@./*{},-]*\w[/*}]*$/.test(value) || /\w\.\*/.test(value))
      return "any";
    else paths.push(value.replace(/^\.\//, ""));
  }
  // Compiled tests are run under other names than their sources have.
  return paths.some((each) => /^(?:dist|build|lib|out)\b|\.\./.test(each)) ? "any" : paths;
}

/** The configuration that a run names, or else the usual one, unless its command changes what that selects. */
export function configOfRun(
  repository: Repository,
  { config, cwd, isPartial }: TestRun,
  usual: string,
): ScriptTree | undefined {
  if (isPartial || cwd === undefined) return undefined;
  return config === undefined
    ? configScript(repository, cwd, usual)
    : repository.memo(configTree, config);
}
