// What a program adds to its environment by itself, before it looks a key up.
import { envFile } from "#tools/environment";
import { installedFor } from "#tools/setup";
import { keysOf } from "../keys/keys.js";
import { envFilesLoadedBy } from "../keys/scripts.js";
import { mayLoadOne } from "../modules/graph.js";
import type { Registry } from "../registry.js";
import { entryScriptsOf, runs } from "./code.js";
import { resolvePath } from "./script.js";
import type { Process } from "./types.js";

/** A package that is imported only for what it does, and is named for this. */
const FILLS_ENVIRONMENT = /env|secret|vault|varlock|infisical|doppler/;

/** Whether a key that a process is started without may be there all the same when its code looks. */
export function mayFindItself(registry: Registry, process: Process, key: string): boolean {
  const setters = keysOf(registry)
    .placesOf(key)
    .filter(
      ({ role, file, deletes }) => role === "set" && !deletes && !registry.hasMark(file, "test"),
    );
  // What is preloaded is a process of its own, at the same place.
  const together = (process.owner?.children ?? [process]).filter(
    ({ place }) => place === process.place,
  );
  const fills = (file: string): boolean => mayFill(registry, process, file, key);
  return (
    together.some((each) => setters.some(({ file }) => runs(registry, each, file))) ||
    together
      .flatMap((each) => entryScriptsOf(registry, each))
      .some((entry) => mayLoadOne(registry, entry, fills)) ||
    mayLoadUnseen(registry, process, key)
  );
}

function mayFill(registry: Registry, process: Process, file: string, key: string): boolean {
  const { setsAnyKey, imports = [], envFiles } = registry.facts(file).script ?? {};
  const loads = envFilesLoadedBy(registry, file).filter(({ returned }) => !returned);
  const isLoader = ({ specifier, isBare }: (typeof imports)[number]): boolean =>
    isBare === true &&
    FILLS_ENVIRONMENT.test(specifier) &&
    registry.resolve(file, specifier) === undefined;
  return (
    setsAnyKey === true ||
    (!envFiles && imports.some(isLoader)) ||
    loads.some(({ paths, isHabit }) =>
      paths.some((path) => mayGive(registry, process, path, key, isHabit)),
    )
  );
}

/** Code that is not followed may load `.env`, and is taken to if it has the library for that. */
function mayLoadUnseen(registry: Registry, process: Process, key: string): boolean {
  const { code } = process;
  if (code?.kind !== "unknown" || code.app) return false;
  const isHabit = !installedFor(registry, code.folder).has("dotenv");
  return mayGive(registry, process, `/${code.folder}/.env`, key, isHabit);
}

function mayGive(
  registry: Registry,
  { location }: Process,
  path: string,
  key: string,
  isHabit = false,
): boolean {
  const file = resolvePath({ cwd: location?.cwd, mounts: [{ target: "/", source: "" }] }, path);
  if (file === undefined) return true;
  return registry.has(file)
    ? envFile(registry, file)(key).some(({ state }) => state === "set")
    : (location?.mayHold?.(file, isHabit) ?? false);
}
