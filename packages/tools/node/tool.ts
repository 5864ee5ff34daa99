import { type Environment, isGiven, withDefaults, withSettings } from "../environment.js";
import { envFilesOf, type Launch, type ProgramCall, unknownLaunch } from "../launch.js";
import { scriptLaunches } from "../npm/workspaces.js";
import { patternOf, readOptions } from "../options.js";
import { type RunReader, testRun } from "../test-runs.js";
import { sameFor, type Tool } from "../types.js";
import { nodeSelection } from "./selection.js";

const ENV_FILES = ["--env-file", "--env-file-if-exists"];
const PRELOADS = ["-r", "--require", "--import"];
const VALUED = [
  ...ENV_FILES,
  ...PRELOADS,
  "--loader",
  "--test-reporter",
  "--test-reporter-destination",
  "--test-concurrency",
  "--test-timeout",
  "--experimental-loader",
  "-C",
  "--conditions",
  "--tsconfig",
  "-P",
  "--project",
];

const READER: RunReader = {
  runner: "node",
  grammar: {
    valued:
      /^(?:[rCP]|envfile\w*|require|import|\w*loader|conditions|tsconfig|project|reporter|timeout|concurrency|test(?:reporter\w*|\w+pattern|timeout|concurrency|shard|isolation|globalsetup|coverage\w+))$/,
  },
  select: nodeSelection,
};

/** The variables that stand for options where the program is started in another way. */
export const OPTION_KEYS = ["NODE_OPTIONS", "TSX_TSCONFIG_PATH"] as const;

export const node: Tool = {
  name: "Node.js",
  keys: {
    sets: "NODE_ENV NODE_OPTIONS NODE_V8_COVERAGE NODE_TEST_CONTEXT",
    reads: `NODE_PATH NODE_DEBUG NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED NODE_NO_WARNINGS NODE_DISABLE_COLORS
        NODE_COMPILE_CACHE NODE_VERSION NODE_USE_* UV_* DEBUG DEBUG_COLORS`,
  },
  programs: {
    ...sameFor("node tsx ts-node vite-node", readNode),
    borp: (call) => testRun(call, READER).map((run) => ({ ...run, isBare: true })),
  },
  tests: { runner: "node", title: "node:test", library: "node:test" },
};

function readNode(call: ProgramCall): Launch[] {
  const args =
    call.program === "tsx" && call.args[0]?.value === "watch" ? call.args.slice(1) : call.args;
  const options = readOptions(args, VALUED, 1);
  const preloads = options.values(...PRELOADS);
  const files = [
    ...(preloads.includes("dotenv/config") ? [".env"] : []),
    ...options.values(...ENV_FILES),
  ];
  const environment =
    files.length > 0 ? withDefaults(call.environment, envFilesOf(call, files)) : call.environment;
  const own = preloads
    .filter((path) => path.startsWith("."))
    .map((path): Launch => ({ kind: "file", path, args: [] }));
  const [entry, ...rest] = options.rest;
  const main = (): Launch[] => {
    if (options.has("--test")) {
      const loader = call.program === "tsx" ? ["--import", "tsx"] : [];
      const [tsconfig] = options.values("--tsconfig");
      return testRun(call, READER).map((run) => ({
        ...run,
        args: [...loader, ...run.args],
        environment: extended(call, environment, "TSX_TSCONFIG_PATH", tsconfig),
      }));
    }
    if (options.has("-e", "-p", "--eval", "--print")) return [unknownLaunch({ ...call, args: [] })];
    if (!entry) return [];
    if (options.has("--run")) return scriptLaunches(call, [patternOf(entry)]);
    if (!entry.value.includes("node_modules/"))
      return [{ kind: "file", path: entry.value, args: rest }];
    const flags = args
      .slice(0, args.indexOf(entry))
      .map(({ value }) => value)
      .filter((flag) => /^--(?!insp|env-file)/.test(flag));
    return [
      {
        kind: "command",
        words: options.rest,
        environment: extended(call, environment, "NODE_OPTIONS", flags.join(" ")),
      },
    ];
  };
  return [...own, ...main()].map((launch) => ({ environment, ...launch }));
}

function extended(
  { place }: ProgramCall,
  base: Environment,
  key: (typeof OPTION_KEYS)[number],
  more = "",
): Environment {
  if (more === "") return base;
  const before = base(key).find(isGiven);
  const written = `${before?.value ?? before?.written ?? ""} ${more}`.trim();
  return withSettings(base, [{ key, supply: { state: "set", place, written } }]);
}
