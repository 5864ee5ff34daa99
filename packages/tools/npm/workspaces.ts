// Which packages a command picks, and which of their scripts.
import type { ShellWord } from "#formats/shell/commands";
import { isRecord, remember } from "#support/collections";
import { nameMatcher, regExpOf } from "#support/globs";
import { nearestName } from "#support/nearest";
import { fileIn, isWithin } from "#support/paths";
import { type Launch, likelihoodOfTests, type ProgramCall } from "../launch.js";
import { isSpelt, type Options, patternOf, readOptions } from "../options.js";
import type { Repository } from "../repository.js";
import { pickedBy, workspaceAround } from "./members.js";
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
  /** The package at the workspace's root is among all of them. */
  withRoot?: boolean;
  /** A variable or an expression is among the filters, as a `*`. */
  isComputed?: boolean;
  /** The command passes if a filter picks no package. */
  passesEmpty?: boolean;
  /** It passes if no package has the script. */
  ifPresent?: boolean;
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
    withRoot: options.has("--include-workspace-root"),
    isComputed: options.isComputed(...filters),
    ifPresent: options.has("--if-present"),
  };
}

type Picker = Pick<ProgramCall, "repository" | "resolve">;

/** Where a filter cannot be worked out, it is taken to pick every package that it may. */
export function pickPackages(call: Picker, filter: PackageFilter): readonly Package[] {
  const { repository, resolve } = call;
  const cwd = filter.atRoot ? "" : resolve(filter.folder ?? ".");
  if (!filter.filters)
    return cwd === undefined
      ? allPackages(repository)
      : [packageAround(repository, cwd) ?? []].flat();
  const { root, members } = packagesFrom(repository, cwd);
  const named = filter.filters.filter((each) => !each.startsWith("!"));
  const picked =
    named.length > 0
      ? named.flatMap((each) => pickedBy(each, [...root, ...members], cwd ?? ""))
      : [...(filter.withRoot || members.length === 0 ? root : []), ...members];
  const unwanted = packagesLeftOut(call, filter);
  // A glob or a range of commits picks the root only if asked to.
  const isRootWanted = filter.withRoot === true || named.some((each) => !/[*[]/.test(each));
  return [...new Set(picked)].filter(
    (each) =>
      !unwanted.includes(each) && (isRootWanted || members.length === 0 || members.includes(each)),
  );
}

function packagesLeftOut({ repository, resolve }: Picker, filter: PackageFilter): Package[] {
  const cwd = resolve(filter.folder ?? ".");
  const { root, members } = packagesFrom(repository, cwd);
  return (filter.isComputed ? [] : (filter.filters ?? []))
    .filter((each) => /^![^[]+$/.test(each))
    .flatMap((each) => pickedBy(each.slice(1), [...root, ...members], cwd ?? ""));
}

/** With no workspace declared, every package below counts. */
function packagesFrom(
  repository: Repository,
  cwd: string | undefined,
): { root: Package[]; members: readonly Package[] } {
  const workspace = cwd === undefined ? undefined : workspaceAround(repository, cwd);
  const top = workspace?.folder ?? "";
  const below = allPackages(repository).filter(({ folder }) => isWithin(top, folder));
  return {
    root: below.filter(({ folder }) => folder === top),
    members: workspace?.members ?? below.filter(({ folder }) => folder !== top),
  };
}

/** What a command's filters say beside the packages that they pick. */
export function remarksOn(call: ProgramCall, filter: PackageFilter, task: string): Launch[] {
  const { repository, resolve } = call;
  const cwd = resolve(filter.folder ?? ".");
  const leftOut = packagesLeftOut(call, filter).map((owner): Launch => ({
    kind: "leftOut",
    owner,
  }));
  const isKnown = cwd !== undefined && repository.has(fileIn(cwd, "package.json"));
  if (!filter.passesEmpty || filter.isComputed || !isKnown) return leftOut;
  const { root, members } = packagesFrom(repository, cwd);
  const names = members.flatMap(({ name }) => name ?? []);
  const empty = (filter.filters ?? []).filter(
    (each) => !/^!|\^/.test(each) && pickedBy(each, [...root, ...members], cwd).length === 0,
  );
  return [
    ...leftOut,
    ...empty.map((each): Launch => ({
      kind: "nothing",
      why: { cause: "noPackage", task, filter: each, nearest: nearestName(each, names) },
    })),
  ];
}

/** Why the packages that a filter is taken to pick may not be the ones. */
export function doubtOf({ resolve }: Picker, filter: PackageFilter): string | undefined {
  if (filter.isComputed) return "the package that it is run in is computed";
  return !filter.atRoot && resolve(filter.folder ?? ".") === undefined
    ? "the folder that it is run in is computed"
    : undefined;
}

/** The scripts with these names, where `*` stands for any text. */
export function scriptLaunches(
  call: ProgramCall,
  names: readonly string[],
  filter: PackageFilter = {},
  args: readonly ShellWord[] = [],
  isWanted = nameMatcher(names),
): Launch[] {
  const [task, doubt] = [names.join(" "), doubtOf(call, filter)];
  const picked = pickPackages(call, filter);
  const found = picked.flatMap((owner) =>
    [...scriptsOf(owner).keys()]
      .filter(isWanted)
      .map((name): Launch => ({ kind: "script", owner, name, args, doubt })),
  );
  const remarks = remarksOn(call, filter, task);
  if (found.length > 0 || remarks.some(({ kind }) => kind === "nothing"))
    return [...found, ...remarks];
  if (filter.ifPresent && picked.length > 0) {
    const isAnywhere = allPackages(call.repository).some((each) =>
      [...scriptsOf(each).keys()].some(isWanted),
    );
    return isAnywhere || doubt ? [] : [{ kind: "nothing", why: { cause: "noScript", task } }];
  }
  const reason = `${call.program} is asked for a script that livegate does not find`;
  // Where the folder is known for sure, the command only fails.
  const isSure =
    !doubt && call.repository.has(fileIn(call.resolve(filter.folder ?? ".") ?? "", "package.json"));
  const mayTest = likelihoodOfTests(task);
  return [
    {
      kind: "unknown",
      reason,
      mayTest: mayTest === "likely" && isSure && !task.includes("*") ? "opaque" : mayTest,
    },
  ];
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
    const doubt = filter.isComputed ? doubtOf(call, filter) : undefined;
    return [
      ...folders.map((cwd): Launch => ({ kind: "command", words: command, cwd, doubt })),
      ...remarksOn(call, filter, command[0]?.value ?? ""),
    ];
  };
  if (/^(?:exec|dlx|x)$/.test(verb.value))
    return inEach(readOptions(rest, ["-p", "--package"], 1).rest);
  const named = /^run(?:-script)?$/.test(verb.value) ? readOptions(rest, [], 1).rest : words;
  const [first, ...args] = named;
  if (!first) return [];
  const name = first.value === "t" ? "test" : patternOf(first);
  // pnpm hands a `--` on to the script. The others take it for their own.
  const given = args.filter(
    ({ value }, index) => value !== "--" || (index === 0 && call.program === "pnpm"),
  );
  const pattern = /^\/(.+)\/$/.exec(first.value)?.[1];
  const expression = pattern === undefined ? undefined : regExpOf(pattern);
  const scripts = scriptLaunches(
    call,
    [name],
    filter,
    given,
    expression && ((each) => expression.test(each)),
  );
  const doubt = isSpelt(first) ? undefined : "the name of the script is computed";
  if (scripts[0]?.kind !== "unknown" || (/^test|:/.test(name) && !name.includes(".")))
    return scripts.map((launch) => ({ ...launch, doubt: launch.doubt ?? doubt }));
  // With no such script, the name is a file's or an installed program's.
  return /\.[cm]?[jt]sx?$/.test(name) && !name.includes("node_modules/")
    ? [{ kind: "file", path: first.value, args }]
    : inEach(named);
}
