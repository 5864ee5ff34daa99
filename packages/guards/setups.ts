// Which runner a test file belongs to, and how its package starts that runner.
import path from "node:path";
import { runnerOfSpecifier } from "#languages/javascript/test-calls";
import { keysOf } from "#model/keys/keys";
import { scriptProcesses } from "#model/processes/processes";
import { lineageOf, rootOf } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { loadedSpecifiers } from "#model/tests/files";
import { distinct } from "#support/collections";
import { InputError } from "#support/errors";
import { baseName, fileIn, folderOf, foldersUpFrom, isWithin } from "#support/paths";
import { testRunner } from "#tools/all";
import { isGiven } from "#tools/environment";
import { type GuardRunner, isGuardRunner } from "#tools/guard-run/runners";
import type { Setup } from "#tools/guard-run/types";
import { OPTION_KEYS } from "#tools/node/tool";
import { allPackages, dependenciesOf, type Package } from "#tools/npm/packages";

const OTHER_RUNNERS = /^(?:@playwright\/test|bun:test|mocha|ava|tap|tape|uvu|@japa\/runner)$/;
const INSTALLABLE = ["vitest", "jest"] as const;

/** The setups that may run a file, likeliest first. The runner itself says which one takes it. */
export function setupsFor(registry: Registry, file: string, forced?: GuardRunner): Setup[] {
  const known = (forced === "pytest" ? undefined : forced) ?? importedRunner(registry, file);
  if (known) return setupsOf(known, registry, file);
  const runner = packageRunner(registry, file);
  // A package that is moving between Jest and Vitest has both, each with files of its own.
  const others = foldersUpFrom(folderOf(file))
    .flatMap((folder) => scriptedSetups(registry, folder, file))
    .filter((setup) => setup.runner !== runner && setup.runner !== "node");
  const own = setupsOf(runner, registry, file);
  // The last is the runner with no options, which takes any test file.
  return own.toSpliced(Math.max(1, own.length - 1), 0, ...others);
}

function setupsOf(runner: GuardRunner, registry: Registry, file: string): Setup[] {
  const folders = foldersUpFrom(folderOf(file));
  const plain = (folder: string): Setup => ({
    runner,
    folder: path.join(registry.root, folder),
    env: {},
    args: [],
  });
  const setups = folders.flatMap((folder) => [
    ...scriptedSetups(registry, folder, file).filter((setup) => setup.runner === runner),
    ...(isConfigured(registry, folder, runner) ? [plain(folder)] : []),
  ]);
  // node:test takes any file, so the script that names this one's folder has to be picked here.
  const testFile = path.join(registry.root, file);
  const naming = runner === "node" ? setups.filter((setup) => names(setup, testFile)) : [];
  const nearest = folders.find((folder) => registry.has(fileIn(folder, "package.json"))) ?? "";
  return distinct([...naming, ...setups, plain(nearest)]);
}

function names({ folder, args }: Setup, testFile: string): boolean {
  return args.some((word) => {
    const [fixed = ""] = word.split(/[*{]/);
    return fixed !== "" && testFile.startsWith(path.join(folder, fixed));
  });
}

function importedRunner(registry: Registry, file: string): GuardRunner | undefined {
  const specifiers = loadedSpecifiers(registry, file);
  const runner = specifiers.map(runnerOfSpecifier).find(isGuardRunner);
  const other = specifiers.find((specifier) => OTHER_RUNNERS.test(specifier));
  if (!runner && other !== undefined) {
    throw new InputError(`guards run under Vitest, Jest and node:test, not under ${other}`);
  }
  return runner;
}

function packageRunner(registry: Registry, file: string): GuardRunner {
  for (const folder of foldersUpFrom(folderOf(file))) {
    const owner = packageIn(registry, folder);
    const runner =
      scriptedSetups(registry, folder, file)[0]?.runner ??
      INSTALLABLE.find((name) => isConfigured(registry, folder, name, name)) ??
      INSTALLABLE.find((name) => owner && dependenciesOf(owner).includes(name));
    if (runner) return runner;
  }
  throw new InputError("its package shows no sign of Vitest, Jest or node:test; give --runner");
}

/** `prefix` leaves out a configuration that is also another tool's, as Vite's is. */
function isConfigured(
  registry: Registry,
  folder: string,
  runner: GuardRunner,
  prefix = "",
): boolean {
  const isConfig = (name: string): boolean =>
    name.startsWith(prefix) && testRunner(runner)?.configs?.test(name) === true;
  return (
    packageIn(registry, folder)?.manifest[runner] !== undefined ||
    registry.files.some((file) => folderOf(file) === folder && isConfig(baseName(file)))
  );
}

function packageIn(registry: Registry, folder: string): Package | undefined {
  const file = fileIn(folder, "package.json");
  if (registry.facts(file).problem !== undefined) throw new InputError(`${file} is not valid JSON`);
  return allPackages(registry).find((each) => each.folder === folder);
}

/** `test` comes first, then its kin for unit tests, then scripts that set and name nothing. */
function scriptedSetups(registry: Registry, folder: string, file: string): Setup[] {
  const owner = packageIn(registry, folder);
  const ranked = (owner ? scriptProcesses(registry, owner) : []).flatMap((process) => {
    const { code } = process;
    if (
      code?.kind !== "tests" ||
      code.isBare ||
      !isGuardRunner(code.runner) ||
      code.runner === "pytest" ||
      !isWithin(code.folder, file)
    )
      return [];
    const env = scriptedEnv(registry, process);
    const [, name = ""] = rootOf(process).name.split(" ");
    const rank = [/^test$/, /^test\W*unit$/].findIndex((usual) => usual.test(name));
    const isSpecial = code.config !== undefined || Object.keys(env).length > 0;
    const setup = {
      runner: code.runner,
      folder: path.join(registry.root, code.cwd ?? folder),
      env,
      args: [...code.args],
    };
    return { setup, rank: rank >= 0 ? rank : 2 + Number(isSpecial) };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ setup }) => setup);
}

/** What the scripts on the way to a process write before their commands. */
function scriptedEnv(registry: Registry, process: Process): Record<string, string> {
  const files = new Set(lineageOf(process).map(({ place }) => place.file));
  const keys = [...files].flatMap((file) => keysOf(registry).inFile(file)).map(({ key }) => key);
  const entries = [...keys, ...OPTION_KEYS].flatMap((key) => {
    const given = process
      .environment(key)
      .filter(isGiven)
      .find(({ place }) => files.has(place.file));
    return given ? [[key, given.value ?? expand(given.written ?? "")] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** `$NAME` and `${NAME:-default}`, as the shell that runs the script would see them. */
function expand(value: string): string {
  return value.replace(
    /\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})/g,
    (_, bare?: string, braced?: string, fallback?: string) =>
      process.env[bare ?? braced ?? ""] ?? fallback ?? "",
  );
}
