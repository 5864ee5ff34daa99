// Which packages a command picks, and which of their scripts.
import path from "node:path";
import type { ShellWord } from "#formats/shell/commands";
import { isRecord, remember } from "#support/collections";
import { nameMatcher } from "#support/globs";
import { baseName, fileIn } from "#support/paths";
import { type Launch, likelihoodOfTests, type ProgramCall } from "../launch.js";
import { type Options, patternOf, readOptions } from "../options.js";
import type { Repository } from "../repository.js";
import { allPackages, type Package, packageOf } from "./packages.js";

export const FOLDER_OPTIONS = ["--prefix", "-C", "--dir", "--cwd"];
const OWN_COMMANDS =
  /^(?:i|ci|install|add|remove|rm|uninstall|update|up|upgrade|link|unlink|ls|list|why|audit|outdated|pack|publish|version|view|info|config|set|get|cache|store|dedupe|prune|rebuild|init|create|login|whoami|dist-tag|deprecate|pkg|bin|root|fetch|deploy|env|npm|plugin|constraints|pm)$/;

/** The packages that a command is run in. By default, the one that holds the working folder. */
export interface PackageFilter {
  folder?: string;
  /** Names, paths or globs among the workspace's packages. An empty list means all of them. */
  filters?: string[];
  atRoot?: true;
}

export function packageAround(repository: Repository, folder: string): Package | undefined {
  return packageOf(repository, fileIn(folder, "package.json"));
}

const scriptTables = new WeakMap<Package, ReadonlyMap<string, string>>();

export function scriptsOf(owner: Package): ReadonlyMap<string, string> {
  return remember(scriptTables, owner, () => {
    const { scripts } = owner.manifest;
    const entries = Object.entries(isRecord(scripts) ? scripts : {});
    return new Map(
      entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
    );
  });
}

/** `filters` names the options that pick packages, and `all` those that pick every one. */
export function packageFilter(
  options: Options,
  filters: string[] = [],
  all: string[] = [],
): PackageFilter {
  return {
    folder: options.values(...FOLDER_OPTIONS).at(-1),
    ...(options.has(...filters, ...all) && { filters: options.values(...filters) }),
  };
}

/** Where a filter cannot be worked out, it is taken to pick every package. */
export function pickPackages(
  { repository, resolve }: Pick<ProgramCall, "repository" | "resolve">,
  { folder = ".", filters, atRoot }: PackageFilter,
): readonly Package[] {
  const cwd = atRoot ? "" : resolve(folder);
  const all = allPackages(repository);
  if (!filters) return cwd === undefined ? all : [packageAround(repository, cwd) ?? []].flat();
  const picks = (filter: string): ((each: Package) => boolean) => {
    if (/\.\.\.|\[|,/.test(filter)) return () => true;
    const matches = nameMatcher([filter.replace(/^!?\{?(?:\.\/)?|\/?\}?$/g, "")]);
    return ({ name = "", folder }) =>
      [name, baseName(name), folder].some(matches) ||
      (!!cwd && matches(path.posix.relative(cwd, folder)));
  };
  const included = filters.filter((filter) => !filter.startsWith("!")).map(picks);
  const excluded = filters.filter((filter) => /^![^*[]+$/.test(filter)).map(picks);
  return all.filter(
    (each) =>
      (included.length > 0 ? included.some((test) => test(each)) : each.folder !== "") &&
      !excluded.some((test) => test(each)),
  );
}

/** The scripts with these names, where `*` stands for any text. */
export function scriptLaunches(
  call: ProgramCall,
  names: readonly string[],
  filter: PackageFilter = {},
  args: readonly ShellWord[] = [],
): Launch[] {
  const isWanted = nameMatcher(names);
  const found = pickPackages(call, filter).flatMap((owner) =>
    [...scriptsOf(owner).keys()]
      .filter(isWanted)
      .map((name): Launch => ({ kind: "script", owner, name, args })),
  );
  const reason = `${call.program} is asked for a script that livegate does not find`;
  return found.length > 0
    ? found
    : [{ kind: "unknown", reason, mayTest: likelihoodOfTests(names.join(" ")) }];
}

/** What follows a package manager's own options: `run NAME`, `exec COMMAND`, or a bare name. */
export function runOrExec(
  call: ProgramCall,
  words: readonly ShellWord[],
  filter: PackageFilter,
): Launch[] {
  const [verb, ...rest] = words;
  if (!verb || OWN_COMMANDS.test(verb.value)) return [];
  const inEach = (command: readonly ShellWord[]): Launch[] => {
    const folders = filter.filters
      ? pickPackages(call, filter).map(({ folder }) => folder)
      : [filter.atRoot ? "" : call.resolve(filter.folder ?? ".")];
    return folders.map((cwd) => ({ kind: "command", words: command, cwd }));
  };
  if (/^(?:exec|dlx|x)$/.test(verb.value))
    return inEach(readOptions(rest, ["-p", "--package"], 1).rest);
  const named = /^run(?:-script)?$/.test(verb.value) ? readOptions(rest, [], 1).rest : words;
  const [first, ...args] = named;
  if (!first) return [];
  const name = first.value === "t" ? "test" : patternOf(first);
  const scripts = scriptLaunches(
    call,
    [name],
    filter,
    args.filter(({ value }) => value !== "--"),
  );
  if (scripts[0]?.kind === "script" || (/^test|:/.test(name) && !name.includes(".")))
    return scripts;
  // With no such script, the name is a file's or an installed program's.
  return /\.[cm]?[jt]sx?$/.test(name) ? [{ kind: "file", path: first.value, args }] : inEach(named);
}
