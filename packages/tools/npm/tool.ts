import { plainWord } from "#formats/shell/commands";
import { readOptions } from "../options.js";
import type { Tool } from "../types.js";
import { packageFilter, runOrExec, scriptLaunches } from "./workspaces.js";

export const npm: Tool = {
  name: "npm",
  keys: { sets: "npm_*", reads: "NPM_CONFIG_* NPM_TOKEN NODE_AUTH_TOKEN INIT_CWD" },
  programs: {
    npm(call) {
      const options = readOptions(call.args, [
        "-w",
        "--workspace",
        "--prefix",
        "--loglevel",
        "--package",
      ]);
      const [{ value: verb } = { value: "" }, ...rest] = options.rest;
      const filter = packageFilter(options, ["-w", "--workspace"], ["-ws", "--ws", "--workspaces"]);
      // A folder stands for the packages in it, too.
      filter.filters = filter.filters?.flatMap((each) => [each, `${each}/*`]);
      if (/^(?:t|test|tst|it|cit|install-test|install-ci-test)$/.test(verb))
        return scriptLaunches(call, ["test"], filter, rest);
      if (verb === "start") return scriptLaunches(call, [verb], filter, rest);
      return /^(?:run|run-script|exec|x)$/.test(verb) ? runOrExec(call, options.rest, filter) : [];
    },
    npx(call) {
      const options = readOptions(call.args, ["-p", "--package", "-w", "--workspace"], 1);
      const exec = plainWord("exec");
      return options.has("-w", "--workspace")
        ? runOrExec(call, [exec, ...options.rest], packageFilter(options, ["-w", "--workspace"]))
        : [{ kind: "command", words: options.rest }];
    },
  },
};
