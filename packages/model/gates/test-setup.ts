// The files that may run in a test's process before its gates are decided.
import { wholeStrings } from "#languages/javascript/literals";
import { stringOf } from "#languages/javascript/syntax";
import { isNamedAsTest } from "#sources/test-paths";
import { baseName, folderOf, isWithin } from "#support/paths";
import { TEST_RUNNERS } from "#tools/all";
import { isGiven } from "#tools/environment";
import { packageOf } from "#tools/npm/packages";
import { textOf } from "#tools/texts";
import type { TestRunner } from "#tools/types";
import { importsOf } from "../modules/graph.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { testFileOf } from "../tests/files.js";

export const SETUP_FILE = /setup|bootstrap|preload|register|(?:^|\/)(?:global|env)[^/]*$/i;

export interface TestSetup {
  test: string;
  /** Any of these may be the one. */
  runners: readonly TestRunner[];
  /** The runner's configurations. Of several, which one applies is not worked out. */
  configs: readonly string[];
  /** Those, and what they import. */
  settings: readonly string[];
  /** The runner's arguments and Node's options. */
  options: string;
}

/** `run` is the process that runs the test, if one is known. */
export function setupOf(registry: Registry, test: string, run?: Process): TestSetup {
  const code = run?.code?.kind === "tests" ? run.code : undefined;
  const name = code?.runner ?? testFileOf(registry, test).runner;
  const runners = TEST_RUNNERS.filter(({ runner }) => (name ?? runner) === runner);
  const configs =
    code?.config !== undefined && registry.has(code.config)
      ? [code.config]
      : registry.saved
          .memo(configFiles)
          .filter((file) => isConfigOf(runners, file) && isNear(registry, file, test));
  return {
    test,
    runners,
    configs,
    options: [
      ...(code?.args ?? []),
      ...(run?.environment("NODE_OPTIONS") ?? [])
        .filter(isGiven)
        .map(({ value, written }) => value ?? written),
    ].join(" "),
    settings: [...new Set([...configs, ...configs.flatMap((file) => importsOf(registry, file))])],
  };
}

/** In the test's package, or in a folder above the test. */
export function isNear(registry: Registry, file: string, test: string): boolean {
  return packageOf(registry, file) === packageOf(registry, test) || isWithin(folderOf(file), test);
}

/** Set-up files are named in too many ways to follow, and import others in their turn. */
export function mayRunFirst(registry: Registry, setup: TestSetup, file: string): boolean {
  if (file === setup.test || setup.settings.includes(file)) return true;
  if (isNamedAsTest(file) || isConfigOf(TEST_RUNNERS, file)) return false;
  return (
    SETUP_FILE.test(file) ||
    registry.hasMark(file, "test") ||
    isWithin(packageOf(registry, file)?.folder ?? "", setup.test) ||
    importsOf(registry, setup.test).includes(file) ||
    settingsName(registry, setup, `/${baseName(file).replace(/\.\w+$/, "")}`)
  );
}

/** Whether an option, or a string or property of the runner's settings, holds this text. Comments do not count. */
export function settingsName(
  registry: Registry,
  { settings, options }: TestSetup,
  text: string,
): boolean {
  return (
    options.includes(text) ||
    settings.some((file) => registry.memo(wordsOfSettings, file).includes(text))
  );
}

function wordsOfSettings(registry: Registry, file: string): string {
  const tree = registry.tree(file);
  if (!tree) return textOf(registry, file);
  return [
    ...wholeStrings(tree).map(stringOf),
    ...tree.nodes("Identifier").map(({ name }) => name),
  ].join("\n");
}

function isConfigOf(runners: readonly TestRunner[], file: string): boolean {
  return runners.some(({ configs }) => configs?.test(baseName(file)));
}

function configFiles(registry: Registry): string[] {
  return registry.files.filter((file) => isConfigOf(TEST_RUNNERS, file));
}
