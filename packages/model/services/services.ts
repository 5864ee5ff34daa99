// Who gets which supply, across files. Everything here comes from cached facts.
import type { KeyPlace, Span } from "#sources/facts";
import { append } from "#support/collections";
import type { Registry } from "../registry.js";
import { definitionsIn, everySupply, suppliesTo } from "./backend.js";
import { type Definition, deploymentsOf } from "./deployments.js";
import { foreignImage, imageOf, subchartOf } from "./images.js";
import { layersOf, suppliesThrough } from "./layers.js";
import { namesOf } from "./names.js";
import { expand } from "./references.js";
import { scopeOf } from "./scope.js";

/** Something that a backend runs: a Compose service, a Kubernetes workload or a systemd service. */
export interface Service extends Span {
  name: string;
  /** Where it is defined. */
  file: string;
  /** Other names that pick it, such as its containers'. */
  aliases: string[];
  /** Every supply that reaches it, through anchors, `env_file`, `envFrom`, drop-ins and the like. */
  supplies: ServiceSupply[];
}

export interface ServiceSupply {
  /** Its `key` is the name that arrives, so with any `envFrom` prefix. */
  place: KeyPlace;
  /** The image that receives it, unless that is built here, templated or no image at all. */
  image?: string;
}

/** One for each definition: a service in two Compose files is here twice. Drop-ins are not. */
export function servicesOf(registry: Registry): readonly Service[] {
  return [...registry.memo(resolveServices)].flatMap(([{ patch }, service]) =>
    patch ? [] : service,
  );
}

/** The services that `files` define or bring in, as by `include` or Kustomize `resources`. */
export function servicesIn(registry: Registry, files: readonly string[]): Service[] {
  const services = registry.memo(resolveServices);
  return definitionsIn(registry, scopeOf(registry, files)).flatMap((definition) =>
    definition.patch ? [] : (services.get(definition) ?? []),
  );
}

/** The supplies that `files` make, directly or by reference; to one service, if it is named. */
export function suppliesOf(
  registry: Registry,
  files: readonly string[],
  service?: string,
): KeyPlace[] {
  const scope = scopeOf(registry, files);
  return service === undefined
    ? everySupply(registry, scope)
    : suppliesTo(registry, service, scope);
}

/**
 * Everything known to get a supply: services, CI service containers, `docker run`, actions and
 * other makers' charts, the last two with their name as `image`. Empty if nothing is known.
 */
export function receiversOf(
  registry: Registry,
  { file, start }: Pick<KeyPlace, "file" | "start">,
): readonly ServiceSupply[] {
  return registry.memo(lastingRegistry).memo(indexReceivers).get(`${start} ${file}`) ?? [];
}

/** Typing in a script changes no receiver, so what is known of the saved files still holds. */
function lastingRegistry(registry: Registry): Registry {
  const { saved } = registry;
  const [files, savedFiles] = [registry.filesMarked("format"), saved.filesMarked("format")];
  const isSame = (file: string, index: number): boolean =>
    file === savedFiles[index] && registry.facts(file) === saved.facts(file);
  return files.length === savedFiles.length && files.every(isSame) ? saved : registry;
}

function resolveServices(registry: Registry): Map<Definition, Service> {
  const resolve = (definition: Definition): Service => {
    const { file, start, end, line } = definition;
    const supplies = layersOf(registry, definition, undefined).flatMap((layers) =>
      withImage(
        suppliesThrough(registry, layers, undefined),
        imageOf(registry, definition, layers),
      ),
    );
    return { ...namesOf(registry, definition), file, start, end, line, supplies };
  };
  return new Map(deploymentsOf(registry).definitions.map((each) => [each, resolve(each)]));
}

function indexReceivers(registry: Registry): Map<string, ServiceSupply[]> {
  const index = new Map<string, ServiceSupply[]>();
  const idOf = ({ start, file }: KeyPlace): string => `${start} ${file}`;
  const add = (supplies: readonly ServiceSupply[]): void => {
    for (const supply of supplies) append(index, idOf(supply.place), supply);
  };
  for (const { supplies } of registry.memo(resolveServices).values()) add(supplies);
  const { byFile } = deploymentsOf(registry);
  for (const [file, { receivers = [] }] of byFile) {
    for (const receiver of receivers) {
      add(withImage(expand(registry, file, receiver, undefined), foreignImage(registry, receiver)));
    }
  }
  for (const [file, { format, bundles = [] }] of byFile) {
    for (const bundle of format === "helm-values" ? bundles : []) {
      const places = expand(registry, file, bundle, undefined);
      const subchart = subchartOf(registry, { ...bundle, file });
      // Where no template of ours takes them, the image that is configured beside them does.
      const isTaken = places.some((place) => index.has(idOf(place)));
      const image = subchart ?? (isTaken ? undefined : foreignImage(registry, bundle));
      if (image !== undefined) add(withImage(places, image));
    }
  }
  return index;
}

function withImage(places: readonly KeyPlace[], image: string | undefined): ServiceSupply[] {
  return places.map((place) => (image === undefined ? { place } : { place, image }));
}
