import { appLaunch, inFolder } from "../bundlers.js";
import { readOptions } from "../options.js";
import type { Tool } from "../types.js";

const PREFIX = "VITE_";
const VALUED = ["-c", "--config", "-m", "--mode", "--port", "--host", "--outDir", "--base"];

export const vite: Tool = {
  name: "Vite",
  keys: {
    sets: "MODE DEV PROD SSR",
    reads: "BASE_URL VITE_CJS_* VITE_USER_NODE_ENV",
    inlines: PREFIX,
  },
  programs: {
    vite(call) {
      const options = readOptions(call.args, VALUED);
      const [verb, folder] = options.rest.map(({ value }) => value);
      const [mode = verb === "build" ? "production" : "development"] = options.values(
        "-m",
        "--mode",
      );
      return [
        appLaunch(folder === undefined ? call : inFolder(call, folder), {
          scripts: ["vite.config"],
          envFiles: [".env", ".env.local", `.env.${mode}`],
          inlines: verb === "preview" ? undefined : PREFIX,
        }),
      ];
    },
  },
};
