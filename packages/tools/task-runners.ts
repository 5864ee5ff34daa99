// Programs that run package scripts, or tasks of their own that are not followed.
import { PLAIN_SH } from "#formats/shell/modes";
import { escapeRegExp } from "#support/globs";
import { type Launch, type ProgramCall, unknownLaunch, unknownTask } from "./launch.js";
import { packageAround, runOrExec, scriptLaunches, scriptsOf } from "./npm/workspaces.js";
import { patternOf, readOptions } from "./options.js";
import { sameFor, type Tool } from "./types.js";

const UNFOLLOWED = "just task mise rush moon gulp grunt bazel bazelisk wireit earthly";
/** Test runners whose choice of files is not worked out. */
const OTHER_RUNNERS =
  "ava jasmine karma tap tape uvu wdio testcafe nightwatch web-test-runner wtr rstest vscode-test";
const LIST_OPTIONS = [
  ...["-n", "--names", "-c", "--prefix-colors", "-s", "--success", "-p", "--prefix"],
  ...["-m", "--max-processes", "--hide", "--kill-signal", "--restart-tries"],
];

export const taskRunners: Tool = {
  name: "a task runner",
  programs: {
    lerna(call) {
      const options = readOptions(call.args, ["--scope", "--ignore", "--concurrency", "--since"]);
      const runs = /^(?:run|exec)$/.test(options.rest[0]?.value ?? "");
      const filters = [
        ...options.values("--scope"),
        ...options.values("--ignore").map((name) => `!${name}`),
      ];
      const isComputed = options.isComputed("--scope", "--ignore");
      return runs ? runOrExec(call, options.rest, { filters, isComputed }) : [];
    },
    ...sameFor("run-s run-p npm-run-all npm-run-all2", readScriptList),
    ...sameFor("concurrently start-server-and-test start-test server-test", readCommandList),
    ...sameFor(UNFOLLOWED, (call) => [
      unknownTask(call, readOptions(call.args, ["-C", "-f"]).rest),
    ]),
    ...sameFor(OTHER_RUNNERS, (call) => [
      { ...unknownLaunch(call), mayTest: "likely" },
      { kind: "check", name: call.program },
    ]),
  },
};

/** In a name, `*` stops at a colon and `**` does not. What follows the name is for the script. */
function readScriptList(call: ProgramCall): Launch[] {
  return readOptions(call.args, ["--max-parallel", "--npm-path"]).rest.flatMap((word) => {
    const [name = "", ...rest] = patternOf(word).split(" ");
    const source = escapeRegExp(name).replaceAll("\\*\\*", ".*").replaceAll("\\*", "[^:]*");
    const args = rest
      .filter((value) => value !== "--" && !value.startsWith("{"))
      .map((value) => ({ ...word, value }));
    const isWanted = (each: string): boolean => new RegExp(`^${source}$`).test(each);
    return scriptLaunches(call, [name], {}, args, word.fixed ? isWanted : undefined);
  });
}

/** Each argument is a command, or the name of a package script. */
function readCommandList(call: ProgramCall): Launch[] {
  const owner = packageAround(call.repository, call.cwd ?? "");
  const commands = readOptions(call.args, LIST_OPTIONS).rest.filter(
    ({ value }) => !/^(?:https?(?:-get)?:|tcp:|:?\d)/.test(value),
  );
  const launches = commands.flatMap((script): Launch[] => {
    const name = script.value.replace(/^(?:npm|pnpm|yarn|bun):/, "");
    const isScript = name !== script.value || (owner && scriptsOf(owner).has(name));
    // `lint:*(!fix)` leaves out the names that hold `fix`.
    const [, pattern = name, unwanted] = /^(\S*?)(?:\(!(.+)\))?(?:\s|$)/.exec(name) ?? [];
    if (!isScript) return [{ kind: "shell", script, mode: PLAIN_SH }];
    return scriptLaunches(call, [pattern]).filter(
      (each) => unwanted === undefined || each.kind !== "script" || !each.name.includes(unwanted),
    );
  });
  if (call.program === "concurrently" || commands.length > 1) return launches;
  // The scripts `start` and `test` stand in for the commands that are left out.
  return [...launches, ...scriptLaunches(call, commands.length > 0 ? ["test"] : ["start", "test"])];
}
