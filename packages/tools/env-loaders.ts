// Programs that add to the environment of the command that follows.
import { startOfFile } from "#sources/facts";
import { isRecord } from "#support/collections";
import {
  CLOSED,
  type Environment,
  opened,
  withDefaults,
  withOverrides,
  withSettings,
} from "./environment.js";
import { jsonAt } from "./json-files.js";
import { envFilesOf, type Launch, type ProgramCall, unknownLaunch } from "./launch.js";
import { readOptions } from "./options.js";
import { sameFor, type Tool } from "./types.js";

export const envLoaders: Tool = {
  name: "an env loader",
  keys: { reads: "DOTENV_*" },
  programs: {
    ...sameFor("dotenv dotenv-cli", (call) => readDotenv(call, ["-e"], ["-o", "--override"])),
    dotenvx: (call) =>
      call.args[0]?.value === "run"
        ? readDotenv(
            { ...call, args: call.args.slice(1) },
            ["-f", "--env-file"],
            ["-o", "--overload", "--override"],
          )
        : [],
    "env-cmd": readEnvCmd,
    ...sameFor("doppler infisical op aws-vault chamber sops bws phase varlock", (call) =>
      withAnything(call, `${call.program} fetches secrets for it`),
    ),
  },
};

/** Of several files the first wins, unless they override. */
function readDotenv(call: ProgramCall, fileOptions: string[], overrideOptions: string[]): Launch[] {
  const options = readOptions(call.args, fileOptions, 1);
  if (options.hasOtherThan(...fileOptions, ...overrideOptions, "-q", "--quiet", "--no-expand"))
    return withAnything(call);
  const files = options.has(...fileOptions) ? options.values(...fileOptions) : [".env"];
  const environment = options.has(...overrideOptions)
    ? withOverrides(call.environment, envFilesOf(call, files))
    : withDefaults(call.environment, envFilesOf(call, files.toReversed()));
  return [{ kind: "command", words: options.rest, environment }];
}

function readEnvCmd(call: ProgramCall): Launch[] {
  const [named, file] = [
    ["-e", "--environments"],
    ["-f", "--file", "-r", "--rc-file"],
  ];
  const options = readOptions(call.args, [...named, ...file], 1);
  if (
    options.hasOtherThan(
      ...named,
      ...file,
      "--no-override",
      "--silent",
      "--verbose",
      "-x",
      "--expand-envs",
    )
  )
    return withAnything(call);
  const names = options.values(...named).flatMap((list) => list.split(","));
  const usual =
    names.length > 0
      ? [".env-cmdrc", ".env-cmdrc.js", ".env-cmdrc.json"]
      : [".env", ".env.js", ".env.json"];
  const path =
    options.values(...file).at(-1) ??
    usual.find((name) => call.repository.has(call.resolve(name) ?? ""));
  const isDotenv = names.length === 0 && !/\.(?:json|[cm]?[jt]s)$/.test(path ?? "");
  const loaded = isDotenv ? envFilesOf(call, [path ?? ".env"]) : jsonEnvironment(call, path, names);
  const environment = (options.has("--no-override") ? withDefaults : withOverrides)(
    call.environment,
    loaded,
  );
  return [{ kind: "command", words: options.rest, environment }];
}

/** A JSON file's variables, or those of the environments that it names. */
function jsonEnvironment(
  call: ProgramCall,
  path: string | undefined,
  names: readonly string[],
): Environment {
  const file = call.resolve(path ?? "") ?? "";
  const json = /(?:json|rc)$/.test(file) ? jsonAt(call.repository, file) : undefined;
  const tables = names.length > 0 ? names.map((name) => json?.[name]) : [json];
  if (!tables.every(isRecord))
    return opened(CLOSED, "env-cmd loads a file that livegate cannot read", call.place);
  const settings = tables.flatMap(Object.entries<unknown>).map(([key, value]) => ({
    key,
    supply: { state: "set", place: startOfFile(file), value: String(value) } as const,
  }));
  return withSettings(CLOSED, settings);
}

function withAnything(
  call: ProgramCall,
  reason = `${call.program} has an option that livegate does not follow`,
): Launch[] {
  const environment = opened(call.environment, reason, call.place);
  const end = call.args.findIndex(({ value }) => value === "--");
  return [
    end < 0
      ? { ...unknownLaunch(call), environment }
      : { kind: "command", words: call.args.slice(end + 1), environment },
  ];
}
