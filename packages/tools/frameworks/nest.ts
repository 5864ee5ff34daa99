import { scriptNamed } from "../setup.js";
import type { Tool } from "../types.js";

export const nest: Tool = {
  name: "Nest",
  programs: {
    // A build only compiles, unless webpack runs a configuration of the project's.
    nest: ({ repository, cwd, args }) =>
      args[0]?.value === "build" &&
      cwd !== undefined &&
      !args.some(({ value }) => value.includes("webpack")) &&
      !scriptNamed(repository, cwd, "webpack.config")
        ? []
        : undefined,
  },
};
