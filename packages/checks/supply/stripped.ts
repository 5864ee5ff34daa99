// Does Turborepo keep a key that CI sets from a task whose code reads it?
import { keysOf } from "#model/keys/keys";
import { certainlyLoadedBy } from "#model/modules/graph";
import { entryScriptsOf, isCodeOf, runs } from "#model/processes/code";
import { withDescendants } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import type { Supply } from "#tools/environment";
import { knownKey } from "#tools/keys";
import { readsInScripts, type Shortfall } from "./shortfall.js";

/** `jobs` are those of one file. */
export function strippedIn(
  registry: Registry,
  file: string,
  jobs: readonly Process[],
): Shortfall[] {
  return keysOf(registry)
    .inFile(file)
    .filter(({ role, key }) => role === "supply" && readsInScripts(registry, key).length > 0)
    .flatMap((line) => strippedFrom(registry, line, jobs));
}

function strippedFrom(registry: Registry, line: KeyPlace, jobs: readonly Process[]): Shortfall[] {
  const { key } = line;
  const isFromLine = (supply: Supply): boolean =>
    supply.state === "set" && supply.place.file === line.file && supply.place.start === line.start;
  const gets = ({ environment }: Process): boolean => environment(key).some(isFromLine);
  const started = withDescendants(jobs, gets);
  const reads = readsInScripts(registry, key);
  const missed = started
    .filter(({ kind, isConditional }) => kind === "task" && !isConditional)
    .flatMap((task) => {
      const [removed] = task.environment(key);
      if (removed?.state !== "removed" || !isFromLine(removed.given)) return [];
      const named = { name: `the task ${task.name.split(" ")[1] ?? ""}`, place: removed.place };
      return withDescendants([task])
        .filter((process) => !setsItself(process, key))
        .flatMap((process) =>
          reads
            .filter(({ file }) => isCodeOf(registry, process, file))
            .map((read) => ({ process, read })),
        )
        .map(({ process, read }) => ({
          shortfall: { kind: "stripped", process: named, read, offer: line } as const,
          isCertain: entryScriptsOf(registry, process).some((entry) =>
            certainlyLoadedBy(registry, entry).has(read.file),
          ),
          isSpare: task.isSpare,
          isFollowed: process.code?.kind !== "unknown" || process.code.app !== undefined,
        }));
    });
  const certain = missed.filter(({ isCertain }) => isCertain);
  if (certain.length > 0 || missed.length === 0) return certain.map(({ shortfall }) => shortfall);
  // With no other purpose, the line is there for one of these tasks. The one that was asked for is last.
  const hasOtherUse =
    line.local === true ||
    knownKey(key) !== undefined ||
    started.filter(gets).some((other) => reads.some(({ file }) => runs(registry, other, file)));
  const wanted = missed.filter(({ isSpare }) => !isSpare);
  const likeliest = wanted.findLast(({ isFollowed }) => isFollowed) ?? wanted.at(-1);
  return likeliest && !hasOtherUse ? [likeliest.shortfall] : [];
}

/** A package's script gives the key a value of its own, which CI's would not replace. */
function setsItself({ environment }: Process, key: string): boolean {
  return environment(key).some(
    (supply) => supply.state === "set" && supply.place.file.endsWith("package.json"),
  );
}
