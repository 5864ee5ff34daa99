// Which packages make up a workspace, and which of them a filter picks.
import path from "node:path";
import { fieldOf, itemsIn, plainText } from "#languages/facts/config-values";
import { firstOf, isRecord, reachedFrom } from "#support/collections";
import { globMatcher, isNegation, nameMatcher } from "#support/globs";
import { baseName, fileIn, foldersUpFrom, isWithin } from "#support/paths";
import { configAt } from "../config-files.js";
import { jsonAt, jsonHolder } from "../json-files.js";
import type { Repository } from "../repository.js";
import { allPackages, dependsOn, type Package } from "./packages.js";

export interface PackageWorkspace {
  folder: string;
  /** Without the package at its root, unless that is listed. */
  members: readonly Package[];
}

/** pnpm's and Turborepo's: `...` adds dependents or dependencies, and `[ref]` keeps what changed. */
const FILTER = /^(\.\.\.)?(\^)?(.*?)(?:\{([^,{}]*)\})?(?:\.\.\.)?(\[.*\])?(\^)?(\.\.\.)?$/;

/** The nearest one at or above a folder. */
export function workspaceAround(
  repository: Repository,
  folder: string,
): PackageWorkspace | undefined {
  return firstOf(foldersUpFrom(folder), (each) => jsonHolder(repository).memo(workspaceIn, each));
}

/** The one that a package belongs to, or is the root of. */
export function workspaceOf(repository: Repository, owner: Package): PackageWorkspace | undefined {
  const workspace = workspaceAround(repository, owner.folder);
  const belongs = workspace?.folder === owner.folder || workspace?.members.includes(owner);
  return belongs ? workspace : undefined;
}

function workspaceIn(repository: Repository, folder: string): PackageWorkspace | undefined {
  const [pnpm, manifest, lerna] = ["pnpm-workspace.yaml", "package.json", "lerna.json"].map(
    (name) => fileIn(folder, name),
  ) as [string, string, string];
  const own = repository.has(manifest) ? jsonAt(repository, manifest)?.workspaces : undefined;
  const lists = [
    repository.has(pnpm)
      ? itemsIn(fieldOf(configAt(repository, pnpm), "packages")).map(plainText)
      : [],
    isRecord(own) ? own.packages : own,
    repository.has(lerna) ? jsonAt(repository, lerna)?.packages : [],
  ];
  const list = lists.find((each): each is unknown[] => Array.isArray(each) && each.length > 0);
  const globs = list?.filter((each) => typeof each === "string");
  if (!globs) return undefined;
  const testsOf = (some: string[]): ((path: string) => boolean)[] =>
    some.map((glob) =>
      globMatcher(fileIn(path.posix.normalize(glob).replace(/^\.\/?$|\/$/, ""), "package.json")),
    );
  const wanted = testsOf(globs.filter((glob) => !isNegation(glob)));
  const unwanted = testsOf(globs.filter(isNegation).map((glob) => glob.slice(1)));
  const members = allPackages(repository).filter((each) => {
    const file = fileIn(each.folder, "package.json").slice(folder.length).replace(/^\//, "");
    return (
      isWithin(folder, each.folder) &&
      wanted.some((test) => test(file)) &&
      !unwanted.some((test) => test(file))
    );
  });
  return { folder, members };
}

/** Of `candidates`, those that one filter names. Where managers differ, the widest reading holds. */
export function pickedBy(filter: string, candidates: readonly Package[], cwd: string): Package[] {
  const [, before, onlyBefore, written = "", braced, since, onlyAfter, after] =
    FILTER.exec(filter) ?? [];
  const names = matcherOf(written === "//" ? "." : written, cwd);
  const folders = matcherOf(braced ?? "", cwd);
  const named = candidates.filter((each) => names(each) && folders(each));
  const along = (isNext: (from: Package, to: Package) => boolean): Package[] => [
    ...reachedFrom(named, (from) => candidates.filter((to) => isNext(from, to))),
  ];
  const hasAfter = after !== undefined || (since === undefined && /[^.]\.\.\.$/.test(filter));
  const found = new Set([
    ...named,
    ...(before ? along((from, to) => dependsOn(to, from)) : []),
    ...(hasAfter ? along(dependsOn) : []),
  ]);
  const isOnlyOthers = (onlyBefore ?? onlyAfter) !== undefined && since === undefined;
  return [...found].filter((each) => !isOnlyOthers || !named.includes(each));
}

function matcherOf(written: string, cwd: string): (each: Package) => boolean {
  if (written === "") return () => true;
  const pattern = path.posix.normalize(written).replace(/\/$/, "");
  const [byName, byGlob] = [
    nameMatcher([pattern, pattern.replace(/\/\*\*$/, "")]),
    globMatcher(pattern),
  ];
  const fromCwd = (folder: string): string =>
    (cwd === "" ? folder : path.posix.relative(`/${cwd}`, `/${folder}`)) || ".";
  return ({ name = "", folder }) =>
    [name, baseName(name), folder, fromCwd(folder)].some(
      (each) => each !== "" && (byName(each) || byGlob(each)),
    );
}
