import { baseName, fileIn } from "#support/paths";
import { appLaunch, inFolder, PRODUCTION_ENV_FILES } from "../bundlers.js";
import { readOptions } from "../options.js";
import type { Tool } from "../types.js";

const PREFIX = "NEXT_PUBLIC_";
const STANDALONE = /^(.*?)\/?\.next\/standalone\b/;
const VALUED = ["-p", "--port", "-H", "--hostname", "--keepAliveTimeout"];
/** No page is built or served without these. */
const SHARED = ["app/layout", "pages/_app"].flatMap((name) => [name, `src/${name}`]);
const SERVED = ["instrumentation", "middleware"].flatMap((name) => [name, `src/${name}`]);

export const next: Tool = {
  name: "Next.js",
  keys: {
    reads: `NEXT_RUNTIME NEXT_PHASE NEXT_TELEMETRY_DISABLED NEXT_TELEMETRY_DEBUG NEXT_SHARP_PATH NEXT_MANUAL_SIG_HANDLE
      NEXT_DEPLOYMENT_ID NEXT_SERVER_ACTIONS_ENCRYPTION_KEY NEXT_OTEL_* KEEP_ALIVE_TIMEOUT`,
    inlines: PREFIX,
  },
  programs: {
    next(call) {
      const [verb = "dev", folder] = readOptions(call.args, VALUED).rest.map(({ value }) => value);
      if (verb === "telemetry" || verb === "info") return [];
      const runsApp = /^(?:build|dev|start)$/.test(verb);
      return [
        appLaunch(inFolder(call, runsApp ? folder : undefined), {
          scripts: ["next.config", ...(runsApp ? SHARED : []), ...(verb === "start" ? SERVED : [])],
          envFiles:
            verb === "dev" ? [".env", ".env.development", ".env.local"] : PRODUCTION_ENV_FILES,
          inlines: verb === "build" || verb === "dev" ? PREFIX : undefined,
        }),
        ...(verb === "lint" && !call.args.some(({ value }) => value === "--fix")
          ? [{ kind: "check", name: "next lint" } as const]
          : []),
      ];
    },
  },
  // The standalone server has its configuration written into it.
  output(call, origins) {
    const folders = origins.flatMap((path) => STANDALONE.exec(path)?.[1] ?? []);
    const folder = folders.find((each) => each && call.program.includes(each)) ?? folders[0];
    if (folder === undefined || baseName(call.program) !== "server.js") return undefined;
    const resolve = (written: string): string => fileIn(folder, written);
    const parts = { scripts: [...SHARED, ...SERVED], envFiles: PRODUCTION_ENV_FILES };
    return appLaunch({ ...call, cwd: folder, resolve }, parts);
  },
};
