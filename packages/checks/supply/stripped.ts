// Does Turborepo keep a key that CI sets from a task whose code reads it?
import { keysOf, takesFromEnvironment } from "#model/keys/keys";
import { certainlyLoadedBy } from "#model/modules/graph";
import { entriesOf, isCodeOf, runs } from "#model/processes/code";
import { withDescendants } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import { firstOf } from "#support/collections";
import { isGiven, type Removed } from "#tools/environment";
import { knownKey } from "#tools/keys";
import type { Shortfall } from "./shortfall.js";

/** `jobs` are those of one file. */
export function strippedIn(
  registry: Registry,
  file: string,
  jobs: readonly Process[],
): Shortfall[] {
  const lines = keysOf(registry)
    .inFile(file)
    .filter(({ role, key }) => role === "supply" && readsOf(registry, key).length > 0);
  return lines.flatMap((line) => {
    const isFromLine = ({ place }: { place: { file: string; start: number } }): boolean =>
      place.file === file && place.start === line.start;
    const gets = ({ environment }: Process): boolean =>
      environment(line.key).filter(isGiven).some(isFromLine);
    const started = withDescendants(jobs, gets);
    return started.flatMap((task): Shortfall | [] => {
      const removed =
        task.kind === "task" &&
        task.environment(line.key).find((supply): supply is Removed => supply.state === "removed");
      if (!removed || !isFromLine(removed.given)) return [];
      const read = missedRead(registry, task, line, started.filter(gets));
      const name = `the task ${task.name.split(" ")[1] ?? ""}`;
      return read
        ? { kind: "stripped", process: { name, place: removed.place }, read, offer: line }
        : [];
    });
  });
}

function readsOf(registry: Registry, key: string): KeyPlace[] {
  return keysOf(registry)
    .placesOf(key)
    .filter((place) => takesFromEnvironment(place) && registry.hasMark(place.file, "script"));
}

/** A read that is not certain counts only if the line has no other purpose. */
function missedRead(
  registry: Registry,
  task: Process,
  line: KeyPlace,
  getting: readonly Process[],
): KeyPlace | undefined {
  const { key } = line;
  const reads = readsOf(registry, key);
  const hasOtherUse = (): boolean =>
    line.local === true ||
    knownKey(key) !== undefined ||
    getting.some((other) => reads.some(({ file }) => runs(registry, other, file)));
  return firstOf(withDescendants([task]), (process) => {
    if (
      process
        .environment(key)
        .some((supply) => isGiven(supply) && supply.place.file.endsWith("package.json"))
    )
      return undefined;
    const isCertain = (place: KeyPlace): boolean =>
      entriesOf(registry, process).some((entry) =>
        certainlyLoadedBy(registry, entry).has(place.file),
      );
    const own = reads.filter(({ file }) => isCodeOf(registry, process, file));
    return own.find(isCertain) ?? (own.length > 0 && !hasOtherUse() ? own[0] : undefined);
  });
}
