import type { Backend } from "#config/types";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { type Service, servicesIn, suppliesOf, suppliesOfImages } from "#model/services/services";
import type { KeyPlace } from "#sources/facts";
import { nearestName } from "#support/nearest";
import { listOf } from "#support/wording";
import type { Site } from "./rows.js";
import { unreadable } from "./unreadable.js";
import { type Workload, workloadsOf } from "./workloads.js";

/** What one backend gives the payload. */
export interface Provision {
  name: string;
  keys: Map<string, Site>;
  /** What its images give, from any Dockerfile. Undefined if none is known to be built here. */
  ofImages: Map<string, Site> | undefined;
  workloads: (Workload & Pick<Provision, "keys" | "ofImages">)[];
  /** The one service that the configuration picks. */
  picked: string | undefined;
  /** What goes to no service in particular, and so counts for each. */
  common: Map<string, Site>;
  /** Why this may be incomplete. Each continues "Backend NAME". */
  faults: string[];
}

export function provisionOf(
  registry: Registry,
  backend: Backend,
  own: readonly string[],
  shared: readonly string[],
): Provision {
  const files = [...new Set([...own, ...shared])];
  const services = servicesIn(registry, files);
  const supplies = [
    ...suppliesOf(registry, files, backend.service),
    // A shared env file counts for every backend, whether or not the named service refers to it.
    ...suppliesOf(registry, backend.service === undefined ? [] : withoutServices(registry, shared)),
    // A launcher script supplies a key by setting it.
    ...files
      .filter((file) => registry.hasMark(file, "script") && !registry.hasMark(file, "test"))
      .flatMap((file) => keysOf(registry).inFile(file))
      .filter(({ role }) => role === "set"),
  ];
  const imagesOf = (service?: string): Provision["ofImages"] => {
    const places = suppliesOfImages(registry, files, service);
    return places && byKey(places);
  };
  const all = workloadsOf(registry, backend.name, files, services).map((workload) => ({
    workload,
    given: suppliesOf(registry, files, workload.service.name),
  }));
  const ofServices = new Set(
    all.flatMap(({ workload, given }) => [...given, ...workload.ofSidecars]).map(idOf),
  );
  return {
    name: backend.name,
    ofImages: imagesOf(backend.service),
    keys: byKey(supplies),
    workloads: all.map(({ workload, given }) => ({
      ...workload,
      keys: byKey(
        given.filter((place) => !workload.ofSidecars.some((each) => idOf(each) === idOf(place))),
      ),
      ofImages: imagesOf(workload.service.name),
    })),
    picked: backend.service,
    common: byKey(supplies.filter((place) => !ofServices.has(idOf(place)))),
    faults:
      own.length === 0
        ? [`matches no file: ${backend.files.join(", ")}.`]
        : [...unreadable(registry, files), ...missingService(backend, services)],
  };
}

function withoutServices(registry: Registry, files: readonly string[]): string[] {
  return files.filter((file) => {
    if (!registry.hasMark(file, "format")) return false;
    const { services = [], stages } = registry.facts(file).deployment ?? {};
    return services.length === 0 && !stages;
  });
}

function missingService({ service }: Backend, services: readonly Service[]): string[] {
  const names = new Set(services.flatMap(({ name, aliases }) => [name, ...aliases]));
  if (service === undefined || names.has(service)) return [];
  const nearest = nearestName(service, names);
  const has = services.length > 0 ? listOf(new Set(services.map(({ name }) => name))) : "none";
  return [
    `has no service "${service}". ${nearest ? `Did you mean "${nearest}"?` : `It has ${has}.`}`,
  ];
}

function byKey(places: readonly KeyPlace[]): Map<string, Site> {
  return new Map(places.toReversed().map((place) => [place.key, place]));
}

function idOf({ file, start, key }: KeyPlace): string {
  return `${key} ${start} ${file}`;
}
