// Which runner a test file belongs to, and how its package starts that runner.
import path from "node:path";
import { parseShell } from "#formats/shell/commands";
import { launchOf, programOf } from "#formats/shell/launch";
import { readModule } from "#languages/javascript/modules";
import { runnerOfSpecifier } from "#languages/javascript/test-calls";
import type { ScriptTree } from "#languages/javascript/tree";
import type { Registry } from "#model/registry";
import { distinct } from "#support/collections";
import { InputError } from "#support/errors";
import { fileIn, folderOf, foldersUpFrom } from "#support/paths";
import { type GuardRunner, isGuardRunner } from "#tools/guard-run/runners";
import type { Setup } from "#tools/guard-run/types";

const OTHER_RUNNERS = /^(?:@playwright\/test|bun:test|mocha|ava|tap|tape|uvu|@japa\/runner)$/;
const EXTENSIONS = ["ts", "js", "mts", "mjs", "cts", "cjs", "json"];
const CONFIG_FILES = {
  vitest: ["vitest.config", "vitest.workspace", "vite.config"],
  jest: ["jest.config"],
  node: [],
};

interface Manifest {
  scripts?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
  jest?: unknown;
}

/** The setups that may run a file, likeliest first. The runner itself says which one takes it. */
export function setupsFor(registry: Registry, tree: ScriptTree, forced?: GuardRunner): Setup[] {
  const folders = foldersUpFrom(folderOf(tree.file));
  const known = forced ?? importedRunner(tree);
  if (known) return setupsOf(known, registry, tree, folders);
  const runner = packageRunner(registry, folders);
  // A package that is moving between Jest and Vitest has both, each with files of its own.
  const others = folders
    .flatMap((folder) => scriptedSetups(registry, folder))
    .filter((setup) => setup.runner !== runner && setup.runner !== "node");
  const own = setupsOf(runner, registry, tree, folders);
  // The last is the runner with no options, which takes any test file.
  return own.toSpliced(Math.max(1, own.length - 1), 0, ...others);
}

function setupsOf(
  runner: GuardRunner,
  registry: Registry,
  tree: ScriptTree,
  folders: readonly string[],
): Setup[] {
  const plain = (folder: string): Setup => {
    return { runner, folder: path.join(registry.root, folder), env: {}, args: [] };
  };
  const setups = folders.flatMap((folder) => [
    ...scriptedSetups(registry, folder).filter((setup) => setup.runner === runner),
    ...(isConfigured(registry, folder, runner) ? [plain(folder)] : []),
  ]);
  // node:test takes any file, so the script that names this one's folder has to be picked here.
  const testFile = path.join(registry.root, tree.file);
  const naming = runner === "node" ? setups.filter((setup) => names(setup, testFile)) : [];
  const nearest = folders.find((folder) => manifestOf(registry, folder)) ?? "";
  return distinct([...naming, ...setups, plain(nearest)]);
}

function names({ folder, args }: Setup, testFile: string): boolean {
  return args.some((word) => {
    const [fixed = ""] = word.split(/[*{]/);
    return fixed !== "" && testFile.startsWith(path.join(folder, fixed));
  });
}

function importedRunner(tree: ScriptTree): GuardRunner | undefined {
  const specifiers = readModule(tree)
    .imports.filter(({ typeOnly }) => !typeOnly)
    .map(({ specifier }) => specifier);
  const runner = specifiers.map(runnerOfSpecifier).find(isGuardRunner);
  const other = specifiers.find((specifier) => OTHER_RUNNERS.test(specifier));
  if (!runner && other !== undefined) {
    throw new InputError(`guards run under Vitest, Jest and node:test, not under ${other}`);
  }
  return runner;
}

function packageRunner(registry: Registry, folders: readonly string[]): GuardRunner {
  const installable = ["vitest", "jest"] as const;
  for (const folder of folders) {
    const { dependencies, devDependencies } = manifestOf(registry, folder) ?? {};
    const runner =
      scriptedSetups(registry, folder)[0]?.runner ??
      installable.find((name) => hasConfig(registry, folder, `${name}.config`)) ??
      (manifestOf(registry, folder)?.jest ? "jest" : undefined) ??
      installable.find((name) => name in { ...dependencies, ...devDependencies });
    if (runner) return runner;
  }
  throw new InputError("its package shows no sign of Vitest, Jest or node:test; give --runner");
}

function isConfigured(registry: Registry, folder: string, runner: GuardRunner): boolean {
  if (runner === "jest" && manifestOf(registry, folder)?.jest) return true;
  return CONFIG_FILES[runner].some((name) => hasConfig(registry, folder, name));
}

function hasConfig(registry: Registry, folder: string, name: string): boolean {
  return EXTENSIONS.some((it) => registry.has(fileIn(folder, `${name}.${it}`)));
}

function manifestOf(registry: Registry, folder: string): Manifest | undefined {
  const file = fileIn(folder, "package.json");
  const text = registry.has(file) ? registry.text(file) : undefined;
  try {
    return text === undefined ? undefined : { ...(JSON.parse(text) as Manifest) };
  } catch {
    throw new InputError(`${file} is not valid JSON`);
  }
}

/** `test` comes first, then its kin for unit tests, then scripts that name no configuration. */
function scriptedSetups(registry: Registry, folder: string): Setup[] {
  const rank = ([name, script]: [string, unknown]): number => {
    if (name === "test" || /^test\W*unit$/.test(name)) return name === "test" ? 0 : 1;
    return /\s(?:-c|--config)\b|\w=/.test(String(script)) ? 3 : 2;
  };
  return Object.entries(manifestOf(registry, folder)?.scripts ?? {})
    .sort((a, b) => rank(a) - rank(b))
    .flatMap(([, script]) =>
      typeof script === "string" && /vitest|jest|--test\b/.test(script)
        ? setupsIn(script, path.join(registry.root, folder))
        : [],
    );
}

function setupsIn(script: string, packageFolder: string): Setup[] {
  let folder = packageFolder;
  return parseShell(script).commands.flatMap((command): Setup[] => {
    const { assignments, words } = launchOf(command, script);
    const programs = words.map((word) => programOf(word).replace(/\.[cm]?js$/, ""));
    const values = words.map(({ value }) => value);
    if (programs[0] === "cd") folder = path.resolve(folder, values[1] ?? "");
    const env = Object.fromEntries(
      assignments.map(({ name, value, fixed }) => [name, fixed ? value : expand(value)]),
    );
    const at = programs.findIndex((program) => program === "vitest" || program === "jest");
    const node = programs.findIndex((program) => program === "node" || program === "tsx");
    // `npm run jest` names a script, which is read by itself.
    if (at >= 0 && values[at - 1] !== "run" && programs[0] !== "eslint") {
      const flags =
        node < 0 ? [] : values.slice(node + 1, at).filter((it) => /^--(?!insp)/.test(it));
      if (flags.length > 0) env.NODE_OPTIONS = [env.NODE_OPTIONS ?? "", ...flags].join(" ");
      return [{ runner: programs[at] as GuardRunner, folder, env, args: values.slice(at + 1) }];
    }
    if (node < 0 || !values.includes("--test")) return [];
    const args = values.slice(node + 1);
    if (programs[node] !== "tsx") return [{ runner: "node", folder, env, args }];
    const tsconfig = /--tsconfig[= ](\S+)/.exec(args.join(" "))?.[1];
    if (tsconfig !== undefined) env.TSX_TSCONFIG_PATH = tsconfig;
    return [{ runner: "node", folder, env, args: ["--import", "tsx", ...args] }];
  });
}

/** `$NAME` and `${NAME:-default}`, as the shell that runs the script would see them. */
function expand(value: string): string {
  return value.replace(
    /\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})/g,
    (_, bare?: string, braced?: string, fallback?: string) =>
      process.env[bare ?? braced ?? ""] ?? fallback ?? "",
  );
}
