// Which code gets a key from a given line: what its processes run, else the unit that holds it.
import type { KeyPlace } from "#sources/facts";
import { append } from "#support/collections";
import { lazy } from "#support/lazy";
import { isWithin } from "#support/paths";
import { CLOSED } from "#tools/environment";
import { knownKey } from "#tools/keys";
import { runs } from "../processes/code.js";
import { codeOfImage } from "../processes/images.js";
import { processesGiven } from "../processes/processes.js";
import { withDescendants } from "../processes/tree.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { givenTo } from "../services/containers.js";
import { looseContainers } from "../services/receivers.js";
import { holdsScripts, unitOf, unitsUsedBy } from "../units.js";
import { keysOf } from "./keys.js";
import { hasOwnPrefix, isOwnPrefix } from "./prefixes.js";
import { usageOf } from "./usage.js";

export interface Reach {
  /** Those that are known to get the key from this line. */
  processes: () => readonly Process[];
  /** Whether the line is there for this file. A claim that the file misses a key rests on this. */
  serves: (file: string) => boolean;
  /** Whether this file possibly gets the key. A claim that nothing reads the key rests on this. */
  mayServe: (file: string) => boolean;
}

/** Files that anything in their unit may load, source or build on, whoever else is known to. */
const USED_ANYWHERE = /^(?:dotenv|dockerfile|shell)$/;
const SAMPLE = /^(?:.*\/)?(?:examples?|samples?|demos?|starters?|templates)(?:\/[^/]+)?(?=\/)/;

export function reachOf(registry: Registry, place: KeyPlace): Reach {
  return registry.memo(findReach, place);
}

function findReach(registry: Registry, place: KeyPlace): Reach {
  // Building the processes takes time, and for an env file its unit most often gives the answer.
  const processes = lazy(() => (place.role === "supply" ? processesOfLine(registry, place) : []));
  const running = lazy(() => withTasks(processes()).filter(({ code }) => code));
  const standsIn = (): boolean => USED_ANYWHERE.test(place.via) || running().length === 0;
  const isRun = (file: string): boolean =>
    running().some((process) => runs(registry, process, file)) ||
    (running().some(({ code }) => code?.kind === "unknown") &&
      isSharedWith(registry, place, unitOf(registry, file)));
  const sample = sampleOf(registry, place.file);
  const unit = unitOf(registry, place.file);
  const isInUnit = (file: string): boolean =>
    isWithin(sample ?? unit, file) ||
    unitsUsedBy(registry, unit).has(unitOf(registry, file)) ||
    isSharedWith(registry, place, unitOf(registry, file));
  return {
    processes,
    serves(file) {
      if (sampleOf(registry, file) !== sample)
        return (
          !USED_ANYWHERE.test(place.via) &&
          running().some((process) => runs(registry, process, file) === "certain")
        );
      if (isInUnit(file) && standsIn()) return true;
      return isRun(file) && (!registry.hasMark(file, "test") || running().some(mayLoadTests));
    },
    mayServe: (file) =>
      // Code hands keys on to programs that are not followed.
      place.role === "set" ||
      // Nor is it known what runs a script or a manifest that stands above the unit.
      (!registry.hasMark(file, "script") && isWithin(unitOf(registry, file), place.file)) ||
      (isInUnit(file) && standsIn()) ||
      isRun(file),
  };
}

/** A file is for another unit too if that reads several of its other keys, and its own does not. */
function isSharedWith(registry: Registry, { file, key }: KeyPlace, unit: string): boolean {
  const { own, byUnit } = registry.memo(readersOfFile, file);
  const taken = byUnit.get(unit)?.filter((other) => other !== key).length ?? 0;
  return taken > Math.min(own, 2);
}

function readersOfFile(
  registry: Registry,
  file: string,
): { own: number; byUnit: Map<string, string[]> } {
  const home = unitOf(registry, file);
  const given = keysOf(registry)
    .inFile(file)
    .filter(({ key, role }) => role !== "read" && !knownKey(key));
  const found = { own: 0, byUnit: new Map<string, string[]>() };
  for (const key of new Set(given.map((place) => place.key))) {
    const { reads, declarations } = usageOf(registry, key);
    const scripts = [...reads, ...declarations].filter((read) =>
      registry.hasMark(read.file, "script"),
    );
    const units = [...new Set(scripts.map((read) => unitOf(registry, read.file)))];
    if (units.some((unit) => isWithin(home, unit) || unitsUsedBy(registry, home).has(unit)))
      found.own++;
    else for (const unit of units) append(found.byUnit, unit, key);
  }
  return found;
}

function processesOfLine(registry: Registry, place: KeyPlace): Process[] {
  const inCi = registry.saved.memo(containersInCi).get(`${place.start} ${place.file}`) ?? [];
  // An image that nothing here builds is still ours if it, or its key, has the project's prefix.
  return [...processesGiven(registry, place), ...inCi].map((process): Process => {
    const { kind, code } = process;
    if (kind !== "service" || code?.kind !== "foreign") return process;
    const words = code.name.toUpperCase().split(/[^A-Z\d]+/);
    const isOurs =
      hasOwnPrefix(registry, place.key) || words.some((word) => isOwnPrefix(registry, word));
    return isOurs
      ? { ...process, code: { kind: "unknown", folder: "", reason: `it runs ${code.name}` } }
      : process;
  });
}

/** By the lines that give them keys. The process model has no container that a CI job starts. */
function containersInCi(registry: Registry): Map<string, Process[]> {
  const byLine = new Map<string, Process[]>();
  for (const container of looseContainers(registry, [])) {
    const { place, image } = container;
    if (image === undefined || !registry.facts(place.file).ci) continue;
    const code = codeOfImage(registry, image);
    for (const { start, file } of givenTo(registry, container).places)
      append(byLine, `${start} ${file}`, {
        kind: "service",
        name: image,
        place,
        children: [],
        code,
        environment: CLOSED,
      });
  }
  return byLine;
}

/** Turborepo keeps a misspelt key from its tasks, which the line is there for all the same. */
function withTasks(processes: readonly Process[]): Process[] {
  const tasks = processes.flatMap(({ children }) => children.filter(({ kind }) => kind === "task"));
  return [...new Set([...processes, ...withDescendants(tasks)])];
}

function mayLoadTests({ code }: Process): boolean {
  return code?.kind !== "unknown" || code.mayTest !== undefined;
}

/** The folder of the sample project that a file is part of. */
export function sampleOf(registry: Registry, file: string): string | undefined {
  const folder = SAMPLE.exec(file)?.[0];
  if (folder === undefined) return undefined;
  const unit = unitOf(registry, file);
  if (isWithin(folder, unit)) return unit;
  // Beside no code of its own, an example shows how to deploy the project itself.
  return holdsScripts(registry, folder) ? folder : undefined;
}
