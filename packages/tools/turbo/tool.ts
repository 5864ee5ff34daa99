import type { ShellWord } from "#formats/shell/commands";
import { nameMatcher } from "#support/globs";
import type { Launch, ProgramCall } from "../launch.js";
import { allPackages, dependenciesOf, type Package, packagesNamed } from "../npm/packages.js";
import {
  doubtOf,
  packageAround,
  packageFilter,
  pickPackages,
  remarksOn,
  scriptsOf,
} from "../npm/workspaces.js";
import { isSpelt, type Options, patternOf, readOptions } from "../options.js";
import type { Tool } from "../types.js";
import { rootConfig, taskSettings, type TurboFile } from "./config.js";
import { inferredKeys, inStrictMode } from "./strict-mode.js";

const FILTERS = ["--filter", "-F"];
const VALUED = [
  ...FILTERS,
  "--env-mode",
  "--concurrency",
  "--cache-dir",
  "--cwd",
  "--log-order",
  "--output-logs",
  "--ui",
  "--cache",
  "--log-prefix",
  "--team",
  "--token",
  "--api",
];

export const turbo: Tool = {
  name: "Turborepo",
  keys: { reads: "TURBO_*" },
  programs: { turbo: readTurbo },
};

function readTurbo(call: ProgramCall): Launch[] {
  const { repository } = call;
  const end = call.args.findIndex(({ value }) => value === "--");
  const options = readOptions(end < 0 ? call.args : call.args.slice(0, end), VALUED);
  const names = options.rest.map(patternOf).filter((name) => name !== "run" && name !== "watch");
  if (names[0] === "prune" || options.has("--dry", "--dry-run")) return [];
  const filter = packageFilter(options, FILTERS);
  const cwd = call.resolve(filter.folder ?? ".") ?? "";
  const root = rootConfig(repository, cwd);
  const top = packageAround(repository, root?.file.replace(/\/?[^/]+$/, "") ?? "");
  const isFiltering = root && isStrict(call, options, root);
  const infers = options.values("--framework-inference").at(-1) !== "false";

  const doubt = options.rest.every(isSpelt)
    ? doubtOf(call, filter)
    : "the name of the task is computed";
  const launches: Launch[] = [];
  const seen = new Set<string>();
  const run = (
    task: string,
    packages: readonly Package[],
    args: readonly ShellWord[],
    isSpare?: boolean,
  ): void => {
    const [, only, pattern = ""] = /^\^?(?:(.*)#)?(.*)$/.exec(task) ?? [];
    const named = only === "//" ? [top ?? []].flat() : packagesNamed(repository, only ?? "");
    const isWanted = pattern.includes("*") ? nameMatcher([pattern]) : undefined;
    for (const owner of only === undefined ? packages : named) {
      for (const name of isWanted ? [...scriptsOf(owner).keys()].filter(isWanted) : [pattern]) {
        if (seen.has(`${owner.folder}#${name}`)) continue;
        seen.add(`${owner.folder}#${name}`);
        const settings = root && taskSettings(repository, root, owner, name);
        for (const needed of settings?.dependsOn ?? []) {
          const owners = needed.startsWith("^")
            ? dependenciesOf(owner).flatMap((each) => packagesNamed(repository, each))
            : [owner];
          run(needed, owners, [], isSpare ?? !scriptsOf(owner).has(name));
        }
        if (!scriptsOf(owner).has(name)) continue;
        const environment =
          isFiltering && settings
            ? inStrictMode(call.environment, root, settings, () =>
                infers ? inferredKeys(owner) : [],
              )
            : call.environment;
        launches.push({
          kind: "script",
          owner,
          name,
          args,
          environment,
          isTask: true,
          isSpare,
          doubt,
        });
      }
    }
  };

  // Inside a package, and in a repository that is one, it runs that package's tasks.
  const isAlone = allPackages(repository).length === 1 || packageAround(repository, cwd) !== top;
  const picked = pickPackages(
    call,
    filter.filters || isAlone ? filter : { ...filter, filters: [] },
  );
  const args = end < 0 ? [] : call.args.slice(end + 1);
  for (const name of names) {
    run(name, picked, args);
    if (root?.tasks.some((task) => task.name === `//#${name}`)) run(`//#${name}`, [], args);
  }
  // A name that matches no package is an error, but a glob is not.
  const passesEmpty = filter.filters?.every((each) => each.includes("*") && !each.startsWith("."));
  return [...launches, ...remarksOn(call, { ...filter, passesEmpty }, names.join(" "))];
}

function isStrict({ environment }: ProgramCall, options: Options, root: TurboFile): boolean {
  const [variable] = environment("TURBO_ENV_MODE").flatMap((supply) =>
    supply.state === "set" ? [supply.value ?? "unknown"] : [],
  );
  return (options.values("--env-mode").at(-1) ?? variable ?? root.envMode) === "strict";
}
