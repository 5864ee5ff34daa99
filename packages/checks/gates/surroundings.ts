// The files that may add to a test's environment before its gates are decided.
import { packageAround } from "#model/processes/workspace";
import type { Registry } from "#model/registry";
import { textOf } from "#model/texts";
import { isNamedAsTest } from "#sources/test-paths";
import { escapeRegExp } from "#support/globs";
import { baseName, folderOf, isWithin } from "#support/paths";
import { importedFiles, type TestFile } from "./test-file.js";

const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:(vitest|jest|playwright|cypress)|vite)[\w.-]*\.(?:config|workspace|shared|preset|env)\.\w+|\.mocharc\.\w+)$/;
const ENV_FILE = /(?:^|\/)(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env)$/;
const NOT_FOR_TESTS = /example|sample|template|\.dist|\.tpl|prod|staging/i;
const SETUP_FILE = /setup|bootstrap|preload|register|(?:^|\/)(?:global|env)[^/]*$/i;
const LOADS_ENV = /\bdotenv|\bloadEnv/;

export interface Surroundings {
  /** Whether code in this file may run before the gate is decided. */
  mayRunFirst: (file: string) => boolean;
  /** The runner's configurations, and what they import. */
  configs: { file: string; text: string; isTheOnly: boolean }[];
  envFiles: { file: string; isLoaded: boolean }[];
}

export function surroundingsOf(registry: Registry, test: TestFile): Surroundings {
  return registry.memo(findSurroundings, test);
}

function settingFiles(registry: Registry): { file: string; home: string }[] {
  return registry.files
    .filter((file) => RUNNER_CONFIG.test(file) || ENV_FILE.test(file))
    .map((file) => ({ file, home: homeOf(registry, file) }));
}

function homeOf(registry: Registry, file: string): string {
  return packageAround(registry, folderOf(file))?.folder ?? "";
}

function findSurroundings(registry: Registry, test: TestFile): Surroundings {
  const home = homeOf(registry, test.file);
  const near = registry.saved
    .memo(settingFiles)
    .filter((each) => each.home === home || isWithin(folderOf(each.file), test.file))
    .map(({ file }) => file);
  const own = near.filter((file) => {
    const match = RUNNER_CONFIG.exec(file);
    const runner = match && (match[1] ?? (file.includes("mocharc") ? "mocha" : "vitest"));
    return runner !== null && (test.runner ?? runner) === runner;
  });
  const configs = [
    ...new Set([...own, ...own.flatMap((file) => importedFiles(registry, file))]),
  ].map((file) => ({
    file,
    text: textOf(registry, file),
    isTheOnly: own.length === 1 && own[0] === file,
  }));
  const loaders = [...configs.map(({ text }) => text), textOf(registry, test.file)].filter((text) =>
    LOADS_ENV.test(text),
  );
  const envFiles = near
    .filter((file) => !RUNNER_CONFIG.test(file))
    .map((file) => {
      const name = new RegExp(`["'/]${escapeRegExp(baseName(file))}["']`);
      const isDefault = baseName(file) === ".env" && folderOf(file) === home;
      const loads = (text: string): boolean =>
        name.test(text) || (isDefault && text.includes("dotenv/config"));
      return { file, isLoaded: loaders.some(loads) };
    })
    .filter(({ file, isLoaded }) => isLoaded || !NOT_FOR_TESTS.test(baseName(file)));
  // Set-up files are named in too many ways to follow, and import others in their turn.
  const mayBeSetUp = (file: string): boolean =>
    SETUP_FILE.test(file) ||
    registry.hasMark(file, "test") ||
    isWithin(homeOf(registry, file), test.file) ||
    importedFiles(registry, test.file).includes(file) ||
    configs.some(({ text }) => text.includes(`/${baseName(file).replace(/\.\w+$/, "")}`));
  const mayRunFirst = (file: string): boolean =>
    file === test.file || (!isNamedAsTest(file) && !RUNNER_CONFIG.test(file) && mayBeSetUp(file));
  return { mayRunFirst, configs, envFiles };
}
