// Programs that are set up by a script of the project's, and that build or serve the rest of it.
import { withDefaults } from "./environment.js";
import { envFilesOf, type Launch, type ProgramCall, unknownLaunch } from "./launch.js";
import { readOptions } from "./options.js";
import { scriptNamed } from "./setup.js";
import { sameFor, type Tool } from "./types.js";

const CONFIG_OPTIONS = ["-c", "--config"];

/** What frameworks load for a build and in production, the last one winning. */
export const PRODUCTION_ENV_FILES = [".env", ".env.production", ".env.local"];

export const bundlers: Tool = {
  name: "a bundler",
  programs: sameFor("rollup rspack tsdown tsup webpack", (call) => [
    appLaunch(call, { scripts: [`${call.program}.config`] }),
  ]),
};

interface AppParts {
  /** What it runs, from its folder and without extensions, unless its command names a configuration. */
  scripts?: readonly string[];
  envFiles?: readonly string[];
  inlines?: string;
}

export function appLaunch(
  call: ProgramCall,
  { scripts = [], envFiles = [], inlines }: AppParts,
): Launch {
  const { repository, cwd, args } = call;
  const unknown = { ...unknownLaunch(call), mayTest: undefined };
  if (cwd === undefined) return unknown;
  const named = readOptions(args, CONFIG_OPTIONS)
    .values(...CONFIG_OPTIONS)
    .filter(Boolean);
  const entries =
    named.length > 0
      ? named.map((written) => call.resolve(written) ?? "").filter((file) => repository.has(file))
      : scripts.flatMap((name) => scriptNamed(repository, cwd, name) ?? []);
  const environment = withDefaults(call.environment, envFilesOf(call, envFiles, true));
  return { ...unknown, cwd, environment, app: { entries, inlines } };
}

/** The same call, in the folder that it names. */
export function inFolder(call: ProgramCall, written = "."): ProgramCall {
  return {
    ...call,
    cwd: call.resolve(written),
    resolve: (path) => call.resolve(`${written}/${path}`),
  };
}
