// Is the operator told to set a key that Compose does not hand to the service that reads it?
import { exampleEntriesFor, interpolatedBy } from "#model/keys/examples";
import { isField, isUse, keysOf } from "#model/keys/keys";
import { isCodeOf, runs, unitRunBy } from "#model/processes/code";
import { mayFindItself } from "#model/processes/own-environment";
import { unitsServedBy } from "#model/processes/served-units";
import { type Deployed, servicesAt } from "#model/processes/services";
import { withDescendants } from "#model/processes/tree";
import type { Process } from "#model/processes/types";
import { isProduct } from "#model/product-code";
import type { Registry } from "#model/registry";
import { scopeOf } from "#model/services/scope";
import { unitOf } from "#model/units";
import type { KeyPlace } from "#sources/facts";
import { firstOf } from "#support/collections";
import { lazy } from "#support/lazy";
import { publicPrefixOf } from "#tools/keys";
import { readsInScripts, type Shortfall } from "./shortfall.js";

/** The other services of a service's Compose files. */
interface Peers {
  others: readonly Process[];
  standsForUnit: () => boolean;
  /** The units that they run. */
  programs: () => readonly (string | undefined)[];
}

export function documentedFor(registry: Registry, service: Deployed): Shortfall[] {
  const { process, container } = service;
  if (container.definition.format !== "compose" || process.code?.kind === "foreign") return [];
  const suppliers = container.supplies.flatMap((each) => each?.file ?? []);
  const files = [...new Set([...scopeOf(registry, [process.place.file]), ...suppliers])];
  // Where Compose makes something else of a key, setting it has its effect.
  const used = files
    .flatMap((file) => interpolatedBy(registry, file))
    .filter(({ role }) => role === "read");
  const others = files
    .flatMap((file) => servicesAt(registry, file))
    .map((each) => each.process)
    .filter((other) => other !== process);
  const offers = exampleEntriesFor(registry, files);
  // A helper, such as a migration, shares its unit with the service that the settings are for.
  const standsForUnit = lazy(() => {
    const read = offers.filter(({ key }) => readsInScripts(registry, key).length > 0);
    const handed = (other: Process): number => read.filter(({ key }) => mayGet(other, key)).length;
    return others.every(
      (other) => handed(other) < 1.5 * handed(process) || other.code?.kind === "foreign",
    );
  });
  const programs = lazy(() => withDescendants(others).map((other) => unitRunBy(registry, other)));
  return offers.flatMap((offer): Shortfall | [] => {
    const { key } = offer;
    // A bundler's key belongs to the build.
    if (mayGet(process, key) || used.some((each) => each.key === key) || publicPrefixOf(key))
      return [];
    const read = missedRead(registry, service, key, { others, standsForUnit, programs });
    return read ? { kind: "documented", process, read, offer } : [];
  });
}

/** With other services that get the key, only a read that is this one's alone shows that it needs it too. */
function missedRead(
  registry: Registry,
  service: Deployed,
  key: string,
  { others, standsForUnit, programs }: Peers,
): KeyPlace | undefined {
  const reads = readsInScripts(registry, key);
  const theirs = withDescendants(others.filter((other) => mayGet(other, key)));
  return firstOf(withDescendants([service.process]), (process) => {
    if (process.code?.kind === "unknown" && !process.code.app && !standsForUnit()) return undefined;
    const isOwn = (file: string): boolean => {
      if (process.code?.kind !== "unknown") return isCodeOf(registry, process, file);
      const unit = unitOf(registry, file);
      const served = unitsServedBy(registry, service.container);
      const [likeliest] = served;
      // A front end depends on the server's package for its types and its client.
      const isAnothers =
        programs().includes(unit) && ![unitRunBy(registry, process), likeliest].includes(unit);
      return (
        !isAnothers &&
        (isCodeOf(registry, process, file) || (isProduct(registry, file) && served.has(unit)))
      );
    };
    const isMissed = ({ file }: KeyPlace): boolean =>
      isOwn(file) && !theirs.some((other) => runs(registry, other, file));
    const read = mayGet(process, key) ? undefined : reads.find(isMissed);
    if (!read || mayFindItself(registry, process, key)) return undefined;
    // A field that nothing uses is no more than a listing.
    const uses = reads.some(isField) ? keysOf(registry).everyPlaceOf(key).filter(isUse) : reads;
    return uses.some(isMissed) ? read : undefined;
  });
}

/** What an image sets, or a Makefile may, is not the operator's setting. */
function mayGet({ environment, code }: Process, key: string): boolean {
  return environment(key).some((supply) =>
    supply.state === "unknown"
      ? !supply.isOfImage && !(supply.isNamed && code?.kind === "unknown")
      : supply.state === "set",
  );
}
