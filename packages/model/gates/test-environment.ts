// What a test's process adds to the environment that it was started with: committed env files, the
// runner's configuration, set-up files and the test file itself.
import { type KeyPlace, startOfFile } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { baseName } from "#support/paths";
import { envFile, type Environment, opened, withDefaults, withSettings } from "#tools/environment";
import { keysOf } from "../keys/keys.js";
import { envFilesLoadedBy } from "../keys/scripts.js";
import { importsOf } from "../modules/graph.js";
import { givenBy } from "../processes/entries.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { type Blame, type EnvGate, whyShut } from "./gates.js";
import {
  isNear,
  mayRunFirst,
  settingsName,
  SETUP_FILE,
  setupOf,
  type TestSetup,
} from "./test-setup.js";

const NOT_FOR_TESTS = /example|sample|template|\.dist|\.tpl|prod|staging/i;

export function whyShutIn(registry: Registry, gate: EnvGate, run: Process): Blame | undefined {
  return whyShut(registry, gate, environmentAtGate(registry, gate, run));
}

/** The environment in which a gate is decided when this process runs its test. */
export function environmentAtGate(registry: Registry, gate: EnvGate, run: Process): Environment {
  const started = run.environment;
  const setup = setupOf(registry, gate.file, run);
  const { keyPrefix } = (setup.runners.length === 1 && setup.runners[0]) || {};
  const base =
    keyPrefix === undefined
      ? started
      : withDefaults((key) => started(keyPrefix + key), started, true);
  return (key) => {
    const places = keysOf(registry).placesOf(key);
    let environment = base;
    for (const { file } of places.filter(
      ({ role, via }) => role === "supply" && via === "dotenv",
    )) {
      const loading = loadingOf(registry, setup, file, key);
      if (!loading) continue;
      const values = envFile(registry, file);
      environment = loading.overrides
        ? withDefaults(values, environment, loading.maybe)
        : withDefaults(environment, values, loading.maybe);
    }
    const assignments = places.filter(
      (place) =>
        place.role === "set" && !place.deletes && reachesGate(registry, setup, gate, place),
    );
    for (const place of assignments) {
      const supply = givenBy(registry, place);
      const isSure =
        setup.configs.length === 1 &&
        setup.configs[0] === place.file &&
        !place.conditional &&
        !place.holder?.includes("*");
      environment = place.isDefault
        ? withDefaults(environment, () => [supply], !isSure)
        : withSettings(environment, [{ key, supply }], !isSure);
    }
    const table = setup.settings.find((file) => holdsInTable(registry, file, key));
    if (table !== undefined)
      environment = opened(environment, "the runner's settings name it", startOfFile(table));
    return environment(key);
  };
}

/** How an env file's key gets into the test's process, if it can. */
function loadingOf(
  registry: Registry,
  setup: TestSetup,
  file: string,
  key: string,
): { maybe: boolean; overrides?: boolean } | undefined {
  const { test, settings, runners } = setup;
  const name = baseName(file);
  const isNearby = isNear(registry, file, test);
  const loaders = new Set([
    test,
    ...settings,
    ...importsOf(registry, test),
    ...registry.memo(envLoaders).filter((each) => mayRunFirst(registry, setup, each)),
  ]);
  for (const loader of loaders) {
    for (const { paths, prefixes = [""], overrides, conditional, returned } of envFilesLoadedBy(
      registry,
      loader,
    )) {
      const path = paths.find((each) => nameMatcher([baseName(each)])(name));
      const isNamed = path !== undefined && !path.includes("*");
      if (
        path === undefined ||
        !(isNamed ? isNearby || path === `/${file}` : isNearby && !NOT_FOR_TESTS.test(name))
      )
        continue;
      if (!nameMatcher(prefixes.map((prefix) => `${prefix}*`))(key)) continue;
      const isSure =
        isNamed && !conditional && !returned && (loader === test || settings.includes(loader));
      return { maybe: !isSure, overrides };
    }
  }
  if (!isNearby || NOT_FOR_TESTS.test(name)) return undefined;
  // A preset or a preload may load any env file, unless we know which ones the runner takes.
  const known = runners.length === 1 ? runners[0]?.envFiles : undefined;
  if (!known || known.widenedBy.some((setting) => settingsName(registry, setup, setting)))
    return { maybe: true };
  return known.names.includes(name) && key.startsWith(known.prefix) ? { maybe: false } : undefined;
}

/** Importing a loader does not mark a script, so those named as set-up files are tried too. */
function envLoaders(registry: Registry): string[] {
  const isLikely = (file: string): boolean =>
    registry.hasMark(file, "env") || (registry.hasMark(file, "test") && SETUP_FILE.test(file));
  return registry
    .filesMarked("script")
    .filter((file) => isLikely(file) && registry.facts(file).script?.envFiles);
}

function reachesGate(
  registry: Registry,
  setup: TestSetup,
  { file, gate }: EnvGate,
  place: KeyPlace,
): boolean {
  if (place.via === "env object" && place.holder !== "process.env") {
    const isForServer = setup.runners.some(
      ({ serverSetting }) => serverSetting && place.holder?.startsWith(serverSetting),
    );
    return setup.settings.includes(place.file) && !isForServer;
  }
  if (place.file !== file) return mayRunFirst(registry, setup, place.file);
  // Tests and hooks run after the file has loaded.
  const deferred = registry.facts(file).script?.gates?.deferred ?? [];
  return (
    gate.atRunTime ?? !deferred.some(([start, end]) => start <= place.start && place.start < end)
  );
}

/** An object or a data file that has the key, and that the runner may make an environment of. */
function holdsInTable(registry: Registry, file: string, key: string): boolean {
  if (!registry.hasMark(file, "script")) return registry.filesWithWord(key).includes(file);
  return keysOf(registry)
    .literalsIn(file)
    .some((literal) => literal.key === key && literal.group !== undefined);
}
