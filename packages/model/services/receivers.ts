// What is handed keys without being a service: `docker run`, custom resources, others' charts.
import type { Receiver } from "#formats/deployment/types";
import { startOfFile } from "#sources/facts";
import type { Registry } from "../registry.js";
import { chartsOf, pathOf } from "./charts.js";
import { type Container, containerAt, givenTo } from "./containers.js";
import { deploymentsOf } from "./deployments.js";

interface LooseContainer extends Container {
  /** Another maker's chart, if these are values for one. */
  chart?: string | undefined;
}

/** Helm values are among them, unless they go to one of the `known` containers. */
export function looseContainers(registry: Registry, known: readonly Container[]): LooseContainer[] {
  const charts = chartsOf(registry);
  const templated = known.filter(({ place }) => charts.of(place.file));
  const taken = new Set(templated.flatMap((container) => givenTo(registry, container).places));
  return [...deploymentsOf(registry).byFile].flatMap(
    ([file, { format, receivers = [], bundles = [] }]) => {
      const containerFor = (receiver: Receiver): Container => {
        const site = registry.facts(file).sites.find(({ start }) => start === receiver.supplies[0]);
        const name = receiver.image ?? receiver.name ?? "";
        return containerAt(registry, { ...startOfFile(file), ...site }, name, receiver);
      };
      const ofValues = (format === "helm-values" ? bundles : []).flatMap((bundle) => {
        const [key] = pathOf(bundle).split(".", 1);
        const chart = charts
          .chartsFor(file)
          .flatMap(({ dependencies }) => dependencies)
          .find((dependency) => dependency.key === key)?.chart;
        const container = { ...containerFor({ ...bundle, name: chart }), chart };
        // Where no template of ours takes them, the image that is configured beside them does.
        const isTaken = givenTo(registry, container).places.some((place) => taken.has(place));
        return chart !== undefined || (!isTaken && bundle.image !== undefined) ? container : [];
      });
      return [...receivers.map(containerFor), ...ofValues];
    },
  );
}
