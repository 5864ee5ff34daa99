import { FOLDER_OPTIONS, packageFilter, runOrExec } from "./npm/workspaces.js";
import { patternOf, readOptions } from "./options.js";
import type { Tool } from "./types.js";

export const yarn: Tool = {
  name: "Yarn",
  keys: { reads: "YARN_*" },
  programs: {
    yarn(call) {
      const options = readOptions(call.args, FOLDER_OPTIONS, 1);
      const [verb, second, ...rest] = options.rest;
      if (verb?.value === "workspace" && second)
        return runOrExec(call, rest, { filters: [patternOf(second)] });
      if (verb?.value !== "workspaces")
        return runOrExec(call, options.rest, packageFilter(options));
      if (second?.value === "run") return runOrExec(call, rest, { filters: [] });
      if (second?.value !== "foreach") return [];
      const each = readOptions(rest, ["--include", "--exclude", "--from", "-j", "--jobs"], 1);
      return runOrExec(call, each.rest, { filters: each.values("--include") });
    },
  },
};
