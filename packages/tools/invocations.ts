// What one shell command does, as far as running tests goes.
import type { ShellWord } from "#formats/shell/commands";
import { programOf } from "#formats/shell/launch";
import type { Runner } from "#languages/javascript/test-calls";
import { patternOf, readOptions } from "./options.js";
import { PACKAGE_MANAGERS } from "./package-managers.js";

/** The packages that a command is run in. By default, the one that holds the working folder. */
export interface Selection {
  folder?: string;
  /** Names, paths or globs among the workspace's packages. An empty list means all of them. */
  filters?: string[];
  atRoot?: true;
}

interface Tasks {
  /** `*` stands for any text. */
  names: string[];
  selection: Selection;
  /** The arguments that are passed on. */
  extra: readonly ShellWord[];
}

export type Invocation =
  | { kind: "nothing" }
  | { kind: "runner"; runner: Runner; words: readonly ShellWord[]; envFiles?: string[] }
  /** `otherwise` is the command that runs where there is no such script. */
  | ({ kind: "scripts"; otherwise?: readonly ShellWord[] } & Tasks)
  | ({ kind: "turbo"; envMode?: string } & Tasks)
  | { kind: "exec"; words: readonly ShellWord[]; selection?: Selection; envFiles?: string[] }
  /** A program that fetches secrets into the environment of the command that follows. */
  | { kind: "secrets"; words: readonly ShellWord[] }
  /** Each word is a shell script, or the name of a package script. */
  | { kind: "shell"; scripts: readonly ShellWord[] }
  | { kind: "file"; path: string; words: readonly ShellWord[]; envFiles?: string[] }
  | { kind: "container" }
  /** `likely` if it is a task runner, or something in it speaks of tests. */
  | { kind: "unknown"; likely: boolean };

const NOTHING: Invocation = { kind: "nothing" };
const TEST_WORD = /(?<![a-z])(?:tests?|specs?|e2e|vitest|jest|mocha|playwright|cypress)(?![a-z])/i;
const CHORE =
  /^(?:pre|post)?(?:build|bundle|compile|lint|format|fmt|typecheck|type-check|types|tsc|generate|gen|codegen|clean|install|setup|prepare|release|publish|version|deploy|docs?|migrate|seed|db|start|serve|extract|upload|download|login|push|pull)(?![a-z])/i;
const RUNS_NO_TESTS = new Set(
  `: [ [[ apk apt apt-get awk aws az base64 basename biome break brew cat changeset chmod chown
  codecov continue corepack cp curl cut date declare df diff dirname du echo esbuild eslint exit
  false find gcloud gh git grep gzip head helm husky jq kill knip kubectl ln local ls mkdir mktemp
  mv next nvm openssl oxlint pip pip3 prettier printenv printf prisma psql pwd read readonly return
  rimraf rm rollup rsync sed seq set shellcheck shift sleep sort stylelint sysctl systemctl tail tar
  tee terraform test touch tr trap true tsc tsup type uname uniq unzip vite wait wait-on wc webpack
  wget which yq zip`.split(/\s+/),
);
const TASK_RUNNERS = /^(?:make|just|task|mise|rush|moon|gulp|grunt|bazel|bazelisk|wireit|earthly)$/;
const RUNNER_PROGRAMS = new Map<string, Runner>([
  ["vitest", "vitest"],
  ["jest", "jest"],
  ["mocha", "mocha"],
  ["_mocha", "mocha"],
  ["ts-mocha", "mocha"],
  ["borp", "node"],
]);
/** Programs that run tests under one subcommand only. */
const RUNNER_SUBCOMMANDS = new Map<string, Runner>([
  ["playwright test", "playwright"],
  ["cypress run", "cypress"],
  ["bun test", "bun"],
  ["react-scripts test", "jest"],
  ["craco test", "jest"],
]);
/** Programs that run the rest of their arguments, each with its options that take a value. */
const WRAPPERS = new Map<string, readonly string[]>([
  ["npx", ["-p", "--package"]],
  ["pnpx", []],
  ["bunx", []],
  ["xvfb-run", ["-s", "--server-args", "-n"]],
  ["c8", ["-r", "--reporter", "-o", "-x", "--exclude", "-n", "--include"]],
  ["nyc", ["-r", "--reporter", "-x", "--exclude", "-n", "--include", "--require"]],
]);
const NODE_OPTIONS = ["-r", "--require", "--import", "--loader", "--env-file", "--test-reporter"];

/** Whether a command, a job or a file is named as one that runs tests would be. */
export function speaksOfTests(text: string): boolean {
  return TEST_WORD.test(text);
}

/** Whether a task is named for building, linting, releasing or the like. */
export function isChore(name: string): boolean {
  return CHORE.test(name) && !speaksOfTests(name);
}

export function invocationOf(words: readonly ShellWord[]): Invocation {
  const [first, ...rest] = words;
  if (!first) return NOTHING;
  const program = programOf(first).replace(/@[^@]*$|\.(?:[cm]?js|cmd)$/, "");
  const isInstalled = !first.value.includes("/") || /node_modules\/|^\/|^@/.test(first.value);
  const known = isInstalled
    ? (readRunner(program, rest) ?? readLauncher(program, rest))
    : undefined;
  if (known) return known;
  if (!isInstalled) return { kind: "file", path: patternOf(first), words: rest };
  const tasks = readOptions(rest, ["-C", "-f"]).rest.map(({ value }) => value);
  const isTaskRunner = TASK_RUNNERS.test(program);
  const isHarmless = isTaskRunner
    ? tasks.length > 0 && tasks.every((task) => task === "run" || isChore(task))
    : RUNS_NO_TESTS.has(program) || isChore(tasks[0] ?? "");
  if (isHarmless) return NOTHING;
  const likely = isTaskRunner || words.some(({ value }) => speaksOfTests(value));
  return { kind: "unknown", likely };
}

function readRunner(program: string, words: readonly ShellWord[]): Invocation | undefined {
  const [command, ...rest] = words;
  const subcommand = RUNNER_SUBCOMMANDS.get(`${program} ${command?.value ?? ""}`);
  const runner = subcommand ?? RUNNER_PROGRAMS.get(program);
  if (!runner) return /^(?:playwright|cypress)$/.test(program) ? NOTHING : undefined;
  const runsNone = /^--(?:merge-?[rR]eports|list|listTests|version|clearCache)(?:=|$)/;
  if (words.some(({ value }) => runsNone.test(value))) return NOTHING;
  const hasVerb = subcommand ?? /^(?:run|watch)$/.test(command?.value ?? "");
  return { kind: "runner", runner, words: hasVerb ? rest : words };
}

function readLauncher(program: string, words: readonly ShellWord[]): Invocation | undefined {
  const manager = PACKAGE_MANAGERS.get(program);
  if (manager) return manager(words);
  const valued = WRAPPERS.get(program);
  if (valued) return { kind: "exec", words: readOptions(words, valued, 1).rest };
  switch (program) {
    case "timeout":
      return { kind: "exec", words: readOptions(words, ["-s", "-k"], 1).rest.slice(1) };
    case "node":
    case "tsx":
    case "ts-node":
    case "vite-node":
      return readNode(words);
    case "sh":
    case "bash":
    case "zsh":
      return readShell(words);
    case "dotenv":
    case "dotenvx":
    case "env-cmd":
      return readEnvLoader(words);
    case "doppler":
    case "infisical":
    case "op":
    case "aws-vault": {
      const end = words.findIndex(({ value }) => value === "--");
      return end < 0 ? undefined : { kind: "secrets", words: words.slice(end + 1) };
    }
    case "run-s":
    case "run-p":
    case "npm-run-all": {
      const names = readOptions(words, []).rest.map(patternOf);
      return { kind: "scripts", names, selection: {}, extra: [] };
    }
    case "concurrently":
    case "start-server-and-test":
    case "start-test":
    case "server-test":
      return readCommandList(program, words);
    case "docker":
    case "docker-compose":
    case "podman":
      return readContainer(words.map(({ value }) => value));
    default:
      return undefined;
  }
}

function readNode(words: readonly ShellWord[]): Invocation {
  const options = readOptions(words, NODE_OPTIONS, 1);
  const envFiles = options.values("--env-file", "--env-file-if-exists");
  if (options.has("--test")) return { kind: "runner", runner: "node", words, envFiles };
  const [file, ...rest] = options.rest;
  if (!file || options.has("-e", "-p", "--eval", "--print")) return NOTHING;
  if (options.has("--run")) {
    return { kind: "scripts", names: [patternOf(file)], selection: {}, extra: [] };
  }
  return file.value.includes("node_modules/")
    ? { kind: "exec", words: options.rest, envFiles }
    : { kind: "file", path: patternOf(file), words: rest, envFiles };
}

function readShell(words: readonly ShellWord[]): Invocation {
  const [first, ...rest] = readOptions(words, ["-o", "-eo", "-euo"], 1).rest;
  if (!first) return NOTHING;
  return words.some(({ value }) => /^-[a-z]*c$/.test(value))
    ? { kind: "shell", scripts: [first] }
    : { kind: "file", path: patternOf(first), words: rest };
}

function readEnvLoader(words: readonly ShellWord[]): Invocation {
  const fileOptions = ["-e", "-f", "--file", "--env-file"];
  const own = words[0]?.value === "run" ? words.slice(1) : words;
  const options = readOptions(own, [...fileOptions, "-v"], 1);
  if (options.has("-c", "-v")) {
    const end = own.findIndex(({ value }) => value === "--");
    return { kind: "secrets", words: end < 0 ? options.rest : own.slice(end + 1) };
  }
  const envFiles = options.has(...fileOptions) ? options.values(...fileOptions) : [".env"];
  return { kind: "exec", words: options.rest, envFiles };
}

function readCommandList(program: string, words: readonly ShellWord[]): Invocation {
  const valued = ["-n", "--names", "-c", "--prefix-colors", "-s", "--success", "-p", "--prefix"];
  const { rest } = readOptions(words, valued);
  const scripts = rest.filter(({ value }) => !/^(?:https?(?:-get)?:|tcp:|:?\d)/.test(value));
  // With only a server and its address, the test command is the `test` script.
  const implied = program !== "concurrently" && scripts.length < 2;
  return implied
    ? { kind: "scripts", names: ["test"], selection: {}, extra: [] }
    : { kind: "shell", scripts };
}

function readContainer(words: readonly string[]): Invocation {
  const runs = words.some((word) => /^(?:run|exec|up)$/.test(word));
  const isService = words.some((word) => /^(?:-d|--detach|--wait)$/.test(word));
  const isForTests = words.some((word) => speaksOfTests(word) || word.startsWith("--exit-code"));
  return runs && !isService && isForTests ? { kind: "container" } : NOTHING;
}
