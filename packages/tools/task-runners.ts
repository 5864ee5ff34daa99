// Programs that run package scripts, or tasks of their own that are not followed.
import { withDefaults } from "./environment.js";
import { envFilesOf, type Launch, type ProgramCall, unknownLaunch } from "./launch.js";
import { packageAround, runOrExec, scriptLaunches, scriptsOf } from "./npm/workspaces.js";
import { patternOf, readOptions } from "./options.js";
import { sameFor, type Tool } from "./types.js";

const UNFOLLOWED = "make just task mise rush moon gulp grunt bazel bazelisk wireit earthly";
const LIST_OPTIONS = [
  "-n",
  "--names",
  "-c",
  "--prefix-colors",
  "-s",
  "--success",
  "-p",
  "--prefix",
];

export const taskRunners: Tool = {
  name: "a task runner",
  keys: { reads: "NX_*" },
  programs: {
    lerna(call) {
      const options = readOptions(call.args, ["--scope", "--ignore", "--concurrency"]);
      const runs = /^(?:run|exec)$/.test(options.rest[0]?.value ?? "");
      return runs ? runOrExec(call, options.rest, { filters: options.values("--scope") }) : [];
    },
    /** Its targets may come from plugins, so they are not followed beyond a script of that name. */
    nx(call) {
      const options = readOptions(call.args, []);
      const names = [
        ...options.values("-t", "--target", "--targets"),
        ...options.rest.map(patternOf),
      ]
        .flatMap((name) => name.split(","))
        .flatMap((name) => [name, name.slice(name.indexOf(":") + 1)])
        .filter((name) => !/^(?:run|run-many|affected|)$/.test(name));
      const environment = withDefaults(
        call.environment,
        envFilesOf(call, [".env", ".env.test"]),
        true,
      );
      return scriptLaunches(call, names, { filters: [] }).map((launch) => ({
        ...launch,
        cwd: "",
        environment,
      }));
    },
    ...sameFor("run-s run-p npm-run-all", (call) =>
      scriptLaunches(call, readOptions(call.args, []).rest.map(patternOf)),
    ),
    ...sameFor("concurrently start-server-and-test start-test server-test", readCommandList),
    ...sameFor(UNFOLLOWED, (call) => [
      unknownLaunch({ ...call, args: readOptions(call.args, ["-C", "-f"]).rest }, "likely"),
    ]),
  },
};

/** Each argument is a command, or the name of a package script. */
function readCommandList(call: ProgramCall): Launch[] {
  const owner = packageAround(call.repository, call.cwd ?? "");
  const commands = readOptions(call.args, LIST_OPTIONS).rest.filter(
    ({ value }) => !/^(?:https?(?:-get)?:|tcp:|:?\d)/.test(value),
  );
  const launches = commands.flatMap((script): Launch[] => {
    const name = script.value.replace(/^(?:npm|pnpm|yarn|bun):/, "");
    const isScript = name !== script.value || (owner && scriptsOf(owner).has(name));
    return isScript ? scriptLaunches(call, [name]) : [{ kind: "shell", script }];
  });
  if (call.program === "concurrently" || commands.length > 1) return launches;
  // The scripts `start` and `test` stand in for the commands that are left out.
  return [...launches, ...scriptLaunches(call, commands.length > 0 ? ["test"] : ["start", "test"])];
}
