import { withoutTag } from "#formats/deployment/image";
import type { Bundle, Receiver } from "#formats/deployment/types";
import { folderOf } from "#support/paths";
import type { Registry } from "../registry.js";
import { chartsOf, pathOf } from "./charts.js";
import { type Definition, deploymentsOf, type In } from "./deployments.js";
import { type Layer, layersOf } from "./layers.js";
import { nearest } from "./scope.js";

/** The image that a container runs, unless it is ours. An overlay or patch has it from its base. */
export function imageOf(
  registry: Registry,
  definition: Definition,
  layers: readonly Layer[],
): string | undefined {
  const container = layers.at(-1)?.name;
  const peers = (deploymentsOf(registry).definitionsByName.get(definition.name) ?? [])
    .filter(({ format, file }) => format === definition.format && file !== definition.file)
    .flatMap((peer) => layersOf(registry, peer, undefined).flat())
    .filter(
      ({ name, image, ours }) => (image ?? ours) && (container === undefined || name === container),
    );
  if (layers.some(({ runs }) => runs)) return undefined;
  // One Compose file often names the image, and an override beside it says how it is built.
  if (peers.some(({ runs, file }) => runs && folderOf(file) === folderOf(definition.file)))
    return undefined;
  const stated =
    layers.findLast(({ image, ours }) => image ?? ours) ?? nearest(definition.file, peers)[0];
  return stated && foreignImage(registry, stated);
}

export function foreignImage(
  registry: Registry,
  { image }: Pick<Receiver, "image">,
): string | undefined {
  return image !== undefined && deploymentsOf(registry).ownImages.has(withoutTag(image))
    ? undefined
    : image;
}

/** Another maker's chart, if these values are for one. */
export function subchartOf(registry: Registry, values: In<Bundle>): string | undefined {
  const [key] = pathOf(values).split(".", 1);
  return chartsOf(registry)
    .chartsFor(values.file)
    .flatMap(({ dependencies }) => dependencies)
    .find((dependency) => dependency.key === key)?.chart;
}
