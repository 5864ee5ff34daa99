// The project's own files, as programs that a command starts.
import type { ChildStart } from "#languages/facts/script";
import type { KeyPlace, Place } from "#sources/facts";
import { isTestFile } from "#sources/test-paths";
import { lazy } from "#support/lazy";
import { baseName } from "#support/paths";
import { TEST_RUNNERS } from "#tools/all";
import {
  CLOSED,
  type Environment,
  type Given,
  opened,
  type Setting,
  withSettings,
} from "#tools/environment";
import type { TestRun } from "#tools/launch";
import { packageOf } from "#tools/npm/packages";
import { SELECTED, type Selected } from "#tools/selection/verdicts";
import { textOf } from "#tools/texts";
import { keysOf } from "../keys/keys.js";
import type { Registry } from "../registry.js";

export function isShellFile(registry: Registry, file: string): boolean {
  return (
    /\.(?:ba|z)?sh$/.test(file) ||
    (!registry.hasMark(file, "script") && /^#!.*\b(?:ba|z|a|da)?sh\b/.test(textOf(registry, file)))
  );
}

/** A test file that is started by itself, as node:test allows. */
export function isStandaloneTest(registry: Registry, file: string): boolean {
  const isNamed = isTestFile(file) || baseName(file).startsWith("test.");
  return (
    registry.hasMark(file, "script") &&
    (isNamed || registry.hasMark(file, "suite") || registry.hasMark(file, "gate"))
  );
}

export function standaloneRun(
  registry: Registry,
  file: string,
  cwd: string | undefined,
  place: Place,
): TestRun {
  const miss: Selected = { is: "missed", cause: "arguments", by: { text: file, place } };
  return {
    kind: "tests",
    runner: registry.hasMark(file, "python") ? "pytest" : "node",
    cwd,
    args: [file],
    folder: packageOf(registry, file)?.folder ?? "",
    filters: [file],
    selects: (each) => (each === file ? SELECTED : miss),
    isBare: true,
  };
}

/** Whether a script starts a test runner through its library. */
export function importsRunner(registry: Registry, file: string): boolean {
  const imports = registry.facts(file).script?.imports ?? [];
  return imports.some(({ specifier }) => TEST_RUNNERS.some(({ library }) => library === specifier));
}

/** What a script that has the environment `base` hands to a child. */
export function childEnvironment(
  registry: Registry,
  base: Environment,
  child: ChildStart<string> & Place,
): Environment {
  // Few children are ever asked for a key, and the answer rests on every script's keys.
  const built = lazy(() => environmentOfChild(registry, base, child));
  return (key) => built()(key);
}

function environmentOfChild(
  registry: Registry,
  base: Environment,
  child: ChildStart<string> & Place,
): Environment {
  const sets = keysOf(registry)
    .inFile(child.file)
    .filter(({ role, deletes }) => role === "set" && !deletes);
  const setting = (place: KeyPlace): Setting => ({
    key: place.key,
    supply: givenBy(registry, place),
  });
  const own = withSettings(
    base,
    sets.filter(({ group }) => group === undefined).map(setting),
    true,
  );
  const inherited = child.inherits ? own : CLOSED;
  const below = child.isOpen
    ? opened(inherited, "its parent computes its environment", child)
    : inherited;
  return withSettings(
    below,
    sets.filter(({ group }) => child.groups.includes(group ?? -1)).map(setting),
  );
}

export function givenBy(registry: Registry, place: KeyPlace): Given {
  const { file, value } = place;
  return {
    state: "set",
    place,
    value: value && textOf(registry, file).slice(value.start, value.end),
  };
}
