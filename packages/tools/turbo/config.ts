// A task's settings, from the root's `turbo.json`, its package's and those that that one extends.
import type { TurboFacts, TurboTask } from "#formats/types";
import type { Place } from "#sources/facts";
import { fileIn, foldersUpFrom } from "#support/paths";
import { type Package, packagesNamed } from "../npm/packages.js";
import type { Repository } from "../repository.js";

export type TurboFile = TurboFacts & { file: string };

export interface TaskSettings {
  /** As written: `build`, `^build` or `package#build`. */
  dependsOn: string[];
  env: string[];
  passThroughEnv: string[];
  /** Where a key would have to be listed. */
  place: Place;
}

/** The configuration that governs a folder: the topmost, since packages have their own. */
export function rootConfig(repository: Repository, folder: string): TurboFile | undefined {
  return foldersUpFrom(folder)
    .map((each) => repository.memo(configIn, each))
    .findLast(Boolean);
}

export function taskSettings(
  repository: Repository,
  root: TurboFile,
  owner: Package,
  task: string,
): TaskSettings {
  const own = repository.memo(configIn, owner.folder);
  const isRoot = own?.file === root.file;
  const find = ({ file, tasks }: TurboFile, ...names: string[]): (TurboTask & Place)[] =>
    names
      .flatMap((name) => tasks.filter((each) => each.name === name))
      .slice(0, 1)
      .map((each) => ({ ...each, file }));
  const layers = [
    ...find(root, `${isRoot ? "//" : (owner.name ?? "")}#${task}`, task),
    ...(own && !isRoot ? chainOf(repository, own, new Set([root.file])) : []).flatMap((file) =>
      find(file, task),
    ),
  ];
  const kept = layers.slice(
    Math.max(
      0,
      layers.findLastIndex(({ startsAfresh }) => startsAfresh),
    ),
  );
  // A list replaces the one before it, unless it asks for that one.
  const merged = (list: "dependsOn" | "env" | "passThroughEnv"): string[] =>
    kept.reduce<string[]>(
      (before, layer) =>
        layer[list]?.flatMap((item) => (item === "$TURBO_EXTENDS$" ? before : item)) ?? before,
      [],
    );
  const {
    file = root.file,
    start = 0,
    end = 0,
    line = 1,
  } = kept.findLast(({ env }) => env) ?? kept.at(-1) ?? {};
  return {
    dependsOn: merged("dependsOn"),
    env: merged("env"),
    passThroughEnv: merged("passThroughEnv"),
    place: { file, start, end, line },
  };
}

/** A package's configuration after those that it extends. */
function chainOf(repository: Repository, config: TurboFile, seen: Set<string>): TurboFile[] {
  if (seen.has(config.file)) return [];
  seen.add(config.file);
  const bases = config.extends
    .flatMap((name) => packagesNamed(repository, name))
    .flatMap(({ folder }) => repository.memo(configIn, folder) ?? []);
  return [...bases.flatMap((base) => chainOf(repository, base, seen)), config];
}

function configIn(repository: Repository, folder: string): TurboFile | undefined {
  const file = ["turbo.json", "turbo.jsonc"]
    .map((name) => fileIn(folder, name))
    .find((each) => repository.has(each));
  const turbo = file === undefined ? undefined : repository.facts(file).turbo;
  return file !== undefined && turbo ? { ...turbo, file } : undefined;
}
