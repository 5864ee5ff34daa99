// The instance that a test drives, where that is another process than the test's own.
import type { KeyPlace } from "#sources/facts";
import { reachedFrom } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { testRunner } from "#tools/all";
import { keysOf } from "../keys/keys.js";
import { childrenStartedBy } from "../keys/scripts.js";
import { importsOf, mayLoadOne } from "../modules/graph.js";
import { loadsUnseen, runs } from "../processes/code.js";
import { deployedProcesses } from "../processes/processes.js";
import { rootOf, withDescendants } from "../processes/tree.js";
import type { Process } from "../processes/types.js";
import { isProduct } from "../product-code.js";
import type { Registry } from "../registry.js";
import { loadedSpecifiers, testFileOf } from "../tests/files.js";
import { importersOf } from "../tests/importers.js";
import { gatesIn } from "./gates.js";
import { settingsName, setupOf } from "./test-setup.js";

const BROWSER =
  /^(?:playwright(?:-core)?|puppeteer(?:-core)?|selenium-webdriver|webdriverio|@wdio\/globals)$/;
const STARTS_ELSEWHERE = /^(?:docker|podman|kubectl|ssh)\b/;

export interface Instance {
  /** Where its code reads the key. */
  read: KeyPlace;
  /** The service that runs that code, if one is committed. */
  service?: Process;
}

/**
 * The instance that reads a key, if the test's own process has no use for the key and the instance
 * does not inherit it. `ciRuns` are the CI processes that run the test. With `needsProof`, the test
 * must be seen to drive an instance, and a service or a CI job must show that the two start apart.
 */
export function separateInstance(
  registry: Registry,
  file: string,
  key: string,
  ciRuns: readonly Process[],
  needsProof: boolean,
): Instance | undefined {
  const reads = keysOf(registry).takersOf(key);
  const read = reads.find((place) => place.file !== file && isProduct(registry, place.file));
  if (!read || gatesIn(registry, file).handedOn.has(key)) return undefined;
  const test = testFileOf(registry, file);
  const users = [file, ...(test.isHelper ? importersOf(registry, file) : [])];
  const support = reachedFrom(users, (each) =>
    importsOf(registry, each).filter((other) => registry.hasMark(other, "test")),
  );
  const drivesBrowser =
    testRunner(test.runner)?.drivesBrowser ??
    loadedSpecifiers(registry, file).some((name) => BROWSER.test(name));
  const drives =
    drivesBrowser || [...support].some((each) => registry.facts(each).script?.gates?.sendsRequests);
  if (needsProof && !drives) return undefined;
  if (!drivesBrowser && mayUseItself(registry, file, users, key, reads)) return undefined;
  if (
    startsInstance(registry, file, support, ciRuns) ||
    ciRuns.some((run) => jobStartsInstance(registry, run, read))
  )
    return undefined;
  const service = deployedProcesses(registry).find(
    (process) => rootOf(process).kind === "service" && runs(registry, process, read.file),
  );
  // With neither, a person starts both, and may well give them the same environment.
  const isApart = service !== undefined || ciRuns.length > 0;
  return needsProof && !isApart ? undefined : { read, service: service && rootOf(service) };
}

/** Whether anything that the test loads may read the key, its gates aside. */
function mayUseItself(
  registry: Registry,
  test: string,
  users: readonly string[],
  key: string,
  reads: readonly KeyPlace[],
): boolean {
  const ofGates = gatesIn(registry, test).reads;
  const isUse = ({ file, start }: KeyPlace): boolean =>
    isProduct(registry, file) || (file !== test && !ofGates.has(`${file}:${start}`));
  const readers = new Set(reads.filter(isUse).map(({ file }) => file));
  const vendor = key.split("_")[0]?.toLowerCase() ?? "";
  const mayRead = (file: string): boolean => {
    const { families, script } = registry.facts(file);
    // A table of names, which something reads by a computed key.
    const isInTable =
      !registry.hasMark(file, "test") && script?.literals.some((literal) => literal.key === key);
    const loadsSdk = loadedSpecifiers(registry, file).some(
      (name) => !name.startsWith(".") && name.split(/[@/-]/).includes(vendor),
    );
    return readers.has(file) || nameMatcher(families)(key) || isInTable === true || loadsSdk;
  };
  return users.some((file) => loadsUnseen(registry, file) || mayLoadOne(registry, file, mayRead));
}

/** The runner, a set-up file or the test starts a program, which inherits the test's environment. */
function startsInstance(
  registry: Registry,
  file: string,
  support: ReadonlySet<string>,
  ciRuns: readonly Process[],
): boolean {
  const setups =
    ciRuns.length > 0
      ? ciRuns.map((run) => setupOf(registry, file, run))
      : [setupOf(registry, file)];
  const startsChild = (each: string): boolean =>
    childrenStartedBy(registry, each).some(({ words }) => !STARTS_ELSEWHERE.test(words[0] ?? ""));
  return (
    [...support].some(startsChild) ||
    setups.some((setup) =>
      ["globalSetup", ...setup.runners.flatMap(({ serverSetting }) => serverSetting ?? [])].some(
        (name) => settingsName(registry, setup, name),
      ),
    )
  );
}

/** Another process of the job may run the reading code, or a container takes the key from the job. */
function jobStartsInstance(registry: Registry, run: Process, read: KeyPlace): boolean {
  const startsServer = withDescendants([rootOf(run)], ({ name }) =>
    /^\w+ (?:start|serve)/.test(name),
  ).some((process) => process.code?.kind !== "tests" && runs(registry, process, read.file));
  const isPassedOn = (place: KeyPlace): boolean =>
    place.via === "compose" && run.environment(read.key).some(({ state }) => state === "set");
  return startsServer || keysOf(registry).placesOf(read.key).some(isPassedOn);
}
