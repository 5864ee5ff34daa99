import { FOLDER_OPTIONS, packageFilter, runOrExec } from "./npm/workspaces.js";
import { isSpelt, patternOf, readOptions } from "./options.js";
import type { Tool } from "./types.js";

export const yarn: Tool = {
  name: "Yarn",
  keys: { reads: "YARN_*" },
  programs: {
    yarn(call) {
      const options = readOptions(call.args, FOLDER_OPTIONS, 1);
      const [verb, second, ...rest] = options.rest;
      if (verb?.value === "workspace" && second)
        return runOrExec(call, rest, {
          filters: [patternOf(second)],
          isComputed: !isSpelt(second),
        });
      if (verb?.value !== "workspaces")
        return runOrExec(call, options.rest, packageFilter(options));
      if (second?.value === "run") return runOrExec(call, rest, { filters: [] });
      if (second?.value !== "foreach") return [];
      const each = readOptions(rest, ["--include", "--exclude", "--from", "-j", "--jobs"], 1);
      const filters = [
        ...each.values("--include"),
        ...each.values("--from").map((name) => `${name}...`),
        ...each.values("--exclude").map((name) => `!${name}`),
      ];
      const isComputed = each.isComputed("--include", "--from", "--exclude");
      return runOrExec(call, each.rest, { filters, isComputed, withRoot: true, passesEmpty: true });
    },
  },
};
