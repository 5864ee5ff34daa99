// What a test's process adds to the environment that it was started with: the runner's
// configuration, set-up files, committed env files and the test file itself.
import type { Gate } from "#facts/script/gates/types";
import { keysOf } from "#registry/keys";
import type { Registry } from "#registry/types";
import { remember } from "#support/collections";
import { escapeRegExp } from "#support/globs";
import { Lines } from "#support/lines";
import { baseName, folderOf } from "#support/paths";
import { isWithin, packageAround } from "./ci/workspace.js";
import { envFile, mentions, supplyOf, UNSET, withDefaults, withSettings } from "./environment.js";
import type { Environment, Supply } from "./environment.js";
import { importedFiles, type TestFile } from "./test-file.js";

const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:(vitest|jest|playwright|cypress)|vite)[\w.-]*\.(?:config|workspace|shared|preset|env)\.\w+|\.mocharc\.\w+)$/;
const ENV_FILE = /(?:^|\/)(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env)$/;
const NOT_FOR_TESTS = /example|sample|template|\.dist|\.tpl|prod|staging/i;
const SETUP_FILE = /setup|bootstrap|preload|register|(?:^|\/)(?:global|env)[^/]*$/i;
const LOADS_ENV = /\bdotenv|\bloadEnv/;
const ASSIGNED =
  /^["'\]]*\s*(:|=(?!=)|\?\?=|\|\|=|,)\s*(?:(["'`])([^\\$\n]*?)\2\s*(?=[,;)}\n]|$))?/;

interface Assignment {
  supply: Supply;
  /** `??=`: it leaves a value that is already there. */
  isDefault: boolean;
}

export function withOwnSettings(
  registry: Registry,
  test: TestFile,
  gate: Gate,
  started: Environment,
): Environment {
  return (key) => {
    let environment = test.runner === "cypress" ? forCypress(started) : started;
    const { files, configs, envFiles } = remember(registry.memo(surroundingsTable), test, () =>
      surroundingsOf(registry, test),
    );
    for (const { file, isLoaded } of envFiles) {
      environment = withDefaults(environment, envFile(registry, file), !isLoaded);
    }
    const apply = ({ supply, isDefault }: Assignment, maybe: boolean): void => {
      environment = isDefault
        ? withDefaults(environment, () => [supply], maybe)
        : withSettings(environment, [{ key, supply }], maybe);
    };
    for (const { file, text } of configs) {
      const found = configAssignments(file, text, key);
      // With several configurations or projects, which one applies is not worked out.
      const maybe = configs.length > 1 || found.length > 1 || /\bprojects\b|\bif\s*\(/.test(text);
      for (const assignment of found) apply(assignment, maybe);
    }
    for (const { file, role, start, end } of keysOf(registry).placesOf(key)) {
      if (role !== "set" || RUNNER_CONFIG.test(file) || !files(file)) continue;
      if (file === test.file && !precedes(registry, file, start, gate)) continue;
      apply(assignmentAt(file, registry.text(file) ?? "", start, end), true);
    }
    return environment(key);
  };
}

/** `Cypress.env("KEY")` is the variable `CYPRESS_KEY`. */
function forCypress(base: Environment): Environment {
  const prefixed = (key: string): readonly Supply[] =>
    base(`CYPRESS_${key}`).some(({ state }) => state !== "unset") ? base(`CYPRESS_${key}`) : UNSET;
  return withDefaults(prefixed, base, true);
}

interface Surroundings {
  /** Whether code in this file may run before the gate is decided. */
  files: (file: string) => boolean;
  configs: { file: string; text: string }[];
  envFiles: { file: string; isLoaded: boolean }[];
}

function surroundingsTable(): Map<TestFile, Surroundings> {
  return new Map();
}

function settingFiles(registry: Registry): string[] {
  return registry.files.filter(
    (file) =>
      RUNNER_CONFIG.test(file) || (ENV_FILE.test(file) && !NOT_FOR_TESTS.test(baseName(file))),
  );
}

function surroundingsOf(registry: Registry, test: TestFile): Surroundings {
  const home = packageAround(registry, folderOf(test.file))?.folder ?? "";
  const near = registry.saved
    .memo(settingFiles)
    .filter(
      (file) =>
        isWithin(folderOf(file), test.file) ||
        packageAround(registry, folderOf(file))?.folder === home,
    );
  const configs = near
    .filter((file) => {
      const match = RUNNER_CONFIG.exec(file);
      const runner = match && (match[1] ?? (file.includes("mocharc") ? "mocha" : "vitest"));
      return runner !== null && (test.runner ?? runner) === runner;
    })
    .map((file) => ({ file, text: registry.text(file) ?? "" }));
  const loaders = [...configs.map(({ text }) => text), registry.text(test.file) ?? ""].filter(
    (text) => LOADS_ENV.test(text),
  );
  const envFiles = near
    .filter((file) => !RUNNER_CONFIG.test(file))
    .map((file) => {
      const name = new RegExp(`["'/]${escapeRegExp(baseName(file))}["']`);
      const isDefault = baseName(file) === ".env" && folderOf(file) === home;
      const loads = (text: string): boolean =>
        name.test(text) || (isDefault && text.includes("dotenv/config"));
      return { file, isLoaded: loaders.some(loads) };
    });
  const isNamed = (file: string): boolean =>
    configs.some(({ text }) => text.includes(`/${baseName(file).replace(/\.\w+$/, "")}`));
  const isOtherTest = (file: string): boolean => /[._-](?:test|spec|cy)\.[^/]+$/.test(file);
  const files = (file: string): boolean =>
    file === test.file ||
    (!isOtherTest(file) &&
      (SETUP_FILE.test(file) ||
        isNamed(file) ||
        importedFiles(registry, test.file).includes(file)));
  return { files, configs, envFiles };
}

/** Whether a place in the test's own file may be reached before the gate is decided. */
function precedes(registry: Registry, file: string, offset: number, gate: Gate): boolean {
  const deferred = registry.facts(file).script?.gates?.deferred ?? [];
  return gate.atRunTime ?? !deferred.some(([start, end]) => start <= offset && offset < end);
}

function configAssignments(file: string, text: string, key: string): Assignment[] {
  if (!mentions(text, key)) return [];
  return [...text.matchAll(new RegExp(`\\b${escapeRegExp(key)}\\b`, "g"))]
    .filter(({ index }) =>
      /^["'\]]*\s*(?::|=(?!=)|\?\?=|\|\|=)/.test(text.slice(index + key.length)),
    )
    .filter(({ index }) => !isCommented(text, index) && !isForServer(text.slice(0, index)))
    .map(({ index }) => assignmentAt(file, text, index, index + key.length));
}

function isCommented(text: string, offset: number): boolean {
  return /^\s*(?:\/\/|\*|#)/.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset));
}

/** Playwright's `webServer.env` goes to the server, not to the tests. */
function isForServer(before: string): boolean {
  const start = before.lastIndexOf("webServer");
  if (start < 0) return false;
  let depth = 0;
  for (const [bracket] of before.slice(start).matchAll(/[[\]{}]/g)) {
    depth += "[{".includes(bracket) ? 1 : -1;
    if (depth <= 0) return false;
  }
  return depth > 0;
}

function assignmentAt(file: string, text: string, start: number, end: number): Assignment {
  const [, operator, , value] = ASSIGNED.exec(text.slice(end)) ?? [];
  const supply = supplyOf(value, { file, ...new Lines(text).span(start, end) });
  return { supply, isDefault: operator === "??=" || operator === "||=" };
}
