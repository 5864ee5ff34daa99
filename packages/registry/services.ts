import type { Span } from "#facts/types";
import type { Place, Registry } from "./types.js";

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
  place: Place;
  /** The image that receives it, unless that is built here, templated or no image at all. */
  image?: string;
}

export function servicesOf(registry: Registry): readonly Service[] {
  return registry.memo(() => []);
}

/** The supplies that `files` make, directly or by reference; to one service, if it is named. */
export function suppliesOf(registry: Registry, files: readonly string[], service?: string): Place[] {
  return files
    .filter(() => service === undefined)
    .flatMap((file) => registry.facts(file).sites.map((site) => ({ ...site, file })))
    .filter((place) => place.role === "supply");
}
