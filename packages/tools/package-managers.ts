// What a package manager's or a monorepo tool's command line asks for.
import type { ShellWord } from "#formats/shell/commands";
import type { Invocation, Selection } from "./invocations.js";
import { type Options, patternOf, readOptions } from "./options.js";

const OWN_COMMANDS =
  /^(?:i|ci|install|add|remove|rm|uninstall|update|up|upgrade|link|unlink|ls|list|why|audit|outdated|pack|publish|version|view|info|config|set|get|cache|store|dedupe|prune|rebuild|init|create|login|whoami|dist-tag|deprecate|pkg|bin|root|fetch|deploy|env|npm|plugin|constraints|pm)$/;
const FOLDER_OPTIONS = ["--prefix", "-C", "--dir", "--cwd"];
const NOTHING: Invocation = { kind: "nothing" };

type Reader = (words: readonly ShellWord[]) => Invocation;

export const PACKAGE_MANAGERS = new Map<string, Reader>([
  ["npm", readNpm],
  ["pnpm", readPnpm],
  ["bun", readPnpm],
  ["yarn", readYarn],
  ["turbo", readTurbo],
  ["lerna", readLerna],
  ["nx", readNx],
]);

function readNpm(words: readonly ShellWord[]): Invocation {
  const options = readOptions(words, ["-w", "--workspace", "--prefix", "--loglevel", "--package"]);
  const [command, ...rest] = options.rest;
  const selection = select(options, ["-w", "--workspace"], ["-ws", "--ws", "--workspaces"]);
  const name = command?.value ?? "";
  if (/^(?:t|test|tst|it|cit|install-test|install-ci-test)$/.test(name)) {
    return { kind: "scripts", names: ["test"], selection, extra: rest };
  }
  return /^(?:run|run-script|exec|x)$/.test(name) ? runOrExec(options.rest, selection) : NOTHING;
}

function readPnpm(words: readonly ShellWord[]): Invocation {
  const valued = ["--filter", "-F", "--workspace-concurrency", "--reporter", ...FOLDER_OPTIONS];
  const hasVerb = /^(?:run|exec)$/.test(readOptions(words, valued, 1).rest[0]?.value ?? "");
  const options = readOptions(words, valued, hasVerb ? 2 : 1);
  const selection = select(options, ["--filter", "-F"], ["-r", "--recursive", "--workspaces"]);
  if (options.has("-w", "--workspace-root") && !selection.filters) selection.atRoot = true;
  // pnpm also takes its filters after the script's name.
  const late = readOptions(options.rest, valued).values("--filter", "-F");
  if (late.length > 0 && selection.filters) selection.filters.push(...late);
  return runOrExec(options.rest, selection);
}

function readYarn(words: readonly ShellWord[]): Invocation {
  const options = readOptions(words, FOLDER_OPTIONS, 1);
  const [command, second, ...rest] = options.rest;
  if (command?.value === "workspace" && second) {
    return runOrExec(rest, { filters: [patternOf(second)] });
  }
  if (command?.value !== "workspaces") return runOrExec(options.rest, select(options, [], []));
  if (second?.value === "run") return runOrExec(rest, { filters: [] });
  if (second?.value !== "foreach") return NOTHING;
  const each = readOptions(rest, ["--include", "--exclude", "--from", "-j", "--jobs"], 1);
  return runOrExec(each.rest, { filters: each.values("--include") });
}

function readTurbo(words: readonly ShellWord[]): Invocation {
  const end = words.findIndex(({ value }) => value === "--");
  const valued = ["--filter", "-F", "--env-mode", "--concurrency", "--cache-dir", "--cwd"];
  const options = readOptions(end < 0 ? words : words.slice(0, end), valued);
  const names = options.rest.map(patternOf).filter((name) => name !== "run");
  if (names[0] === "prune" || options.has("--dry", "--dry-run")) return NOTHING;
  return {
    kind: "turbo",
    names,
    selection: { filters: [], ...select(options, ["--filter", "-F"], []) },
    extra: end < 0 ? [] : words.slice(end + 1),
    envMode: options.values("--env-mode").at(-1),
  };
}

function readLerna(words: readonly ShellWord[]): Invocation {
  const options = readOptions(words, ["--scope", "--ignore", "--concurrency"]);
  if (!/^(?:run|exec)$/.test(options.rest[0]?.value ?? "")) return NOTHING;
  return runOrExec(options.rest, { filters: options.values("--scope") });
}

/** Nx's targets may come from plugins, so they are not followed beyond a script of that name. */
function readNx(words: readonly ShellWord[]): Invocation {
  const options = readOptions(words, []);
  const names = [...options.values("-t", "--target", "--targets"), ...options.rest.map(patternOf)]
    .flatMap((name) => name.split(","))
    .flatMap((name) => [name, name.slice(name.indexOf(":") + 1)])
    .filter((name) => !/^(?:run|run-many|affected|)$/.test(name));
  return { kind: "scripts", names: [...new Set(names)], selection: { filters: [] }, extra: [] };
}

function runOrExec(words: readonly ShellWord[], selection: Selection): Invocation {
  const [command, ...rest] = words;
  if (!command || OWN_COMMANDS.test(command.value)) return NOTHING;
  if (/^(?:exec|dlx|x)$/.test(command.value)) {
    return { kind: "exec", words: readOptions(rest, ["-p", "--package"], 1).rest, selection };
  }
  const isRun = /^run(?:-script)?$/.test(command.value);
  const named = isRun ? readOptions(rest, [], 1).rest : words;
  const [name, ...extra] = named;
  if (!name) return NOTHING;
  return {
    kind: "scripts",
    names: [name.value === "t" ? "test" : patternOf(name)],
    selection,
    extra: extra.filter(({ value }) => value !== "--"),
    otherwise: named,
  };
}

function select(options: Options, filters: string[], all: string[]): Selection {
  const isMany = options.has(...filters, ...all);
  return {
    folder: options.values(...FOLDER_OPTIONS).at(-1),
    ...(isMany && { filters: options.values(...filters) }),
  };
}
