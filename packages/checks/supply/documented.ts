// Is the operator told to set a key that Compose does not hand to the service that reads it?
import { exampleEntriesFor, interpolatedBy } from "#model/keys/examples";
import { isField, isUse, keysOf, takesFromEnvironment } from "#model/keys/keys";
import { isCodeOf, runs } from "#model/processes/code";
import { mayFindItself } from "#model/processes/own-environment";
import { type Deployed, deployedServices } from "#model/processes/services";
import { withDescendants } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { scopeOf } from "#model/services/scope";
import type { KeyPlace } from "#sources/facts";
import { firstOf } from "#support/collections";
import { isGiven } from "#tools/environment";
import { publicPrefixOf } from "#tools/keys";
import { lacks, type Shortfall } from "./shortfall.js";

export function documentedFor(registry: Registry, service: Deployed): Shortfall[] {
  const { process, container } = service;
  if (container.definition.format !== "compose" || process.code?.kind === "foreign") return [];
  const files = [
    ...new Set([
      ...scopeOf(registry, [process.place.file]),
      ...container.supplies.flatMap((each) => each?.file ?? []),
    ]),
  ];
  // Where Compose makes something else of a key, setting it has its effect.
  const used = new Set(
    files
      .flatMap((file) => interpolatedBy(registry, file))
      .flatMap(({ key, role }) => (role === "read" ? key : [])),
  );
  const others = deployedServices(registry).filter(
    (each) => each !== service && files.includes(each.process.place.file),
  );
  return exampleEntriesFor(registry, files).flatMap((offer): Shortfall | [] => {
    const { key } = offer;
    // A bundler's key belongs to the build.
    if (used.has(key) || publicPrefixOf(key) || !lacks(process, key)) return [];
    const getting = others.filter((each) =>
      each.process.environment(key).some(({ state }) => state !== "unset"),
    );
    const read = missedRead(
      registry,
      process,
      key,
      getting.map((each) => each.process),
    );
    return read ? { kind: "documented", process, read, offer } : [];
  });
}

/** With other services that get the key, only a read that is this one's alone shows that it needs it too. */
function missedRead(
  registry: Registry,
  service: Process,
  key: string,
  getting: readonly Process[],
): KeyPlace | undefined {
  const reads = keysOf(registry)
    .placesOf(key)
    .filter((place) => takesFromEnvironment(place) && registry.hasMark(place.file, "script"));
  const theirs = withDescendants(getting);
  return firstOf(withDescendants([service]), (process) => {
    if (process.environment(key).some(isGiven)) return undefined;
    const isMissed = ({ file }: KeyPlace): boolean =>
      isCodeOf(registry, process, file) && !theirs.some((other) => runs(registry, other, file));
    const read = reads.find(isMissed);
    if (!read || mayFindItself(registry, process, key) || isOpen(process, key)) return undefined;
    // A field that nothing uses is no more than a listing.
    const isUsed =
      !reads.some(isField) ||
      keysOf(registry)
        .everyPlaceOf(key)
        .some((use) => isUse(use) && isMissed(use));
    return isUsed ? read : undefined;
  });
}

/** That some file may start an unknown program with the key says nothing of this service. */
function isOpen({ environment, code }: Process, key: string): boolean {
  return environment(key).some(
    (supply) => supply.state === "unknown" && !(supply.isNamed && code?.kind === "unknown"),
  );
}
