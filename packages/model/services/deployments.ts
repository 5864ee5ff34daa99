import { withoutTag } from "#formats/deployment/image";
import type { Bundle, DeploymentFacts, ServiceFacts } from "#formats/deployment/types";
import { append } from "#support/collections";
import { pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";

/** Something from a file's deployment facts, with that file. */
export type In<T> = T & { file: string };

export type Definition = In<ServiceFacts> & { format: DeploymentFacts["format"] };

/** Every file's deployment facts, indexed. */
export interface Deployments {
  byFile: Map<string, DeploymentFacts>;
  definitions: Definition[];
  definitionsByName: Map<string, Definition[]>;
  bundlesByName: Map<string, In<Bundle>[]>;
  /** Without tags. */
  ownImages: Set<string>;
}

export function deploymentsOf(registry: Registry): Deployments {
  return registry.memo(indexDeployments);
}

function indexDeployments(registry: Registry): Deployments {
  const index: Deployments = {
    byFile: new Map(),
    definitions: [],
    definitionsByName: new Map(),
    bundlesByName: new Map(),
    ownImages: new Set(),
  };
  for (const file of registry.filesMarked("format")) {
    const { deployment } = registry.facts(file);
    if (!deployment) continue;
    index.byFile.set(file, deployment);
    for (const service of deployment.services ?? []) {
      const definition = { ...service, file, format: deployment.format };
      index.definitions.push(definition);
      append(index.definitionsByName, service.name, definition);
    }
    for (const bundle of deployment.bundles ?? [])
      append(index.bundlesByName, bundle.name, { ...bundle, file });
    for (const image of deployment.ownImages ?? []) index.ownImages.add(withoutTag(image));
  }
  const patches = new Set(
    [...index.byFile].flatMap(([file, facts]) =>
      (facts.patches ?? []).map((patch) => pathFrom(file, patch)),
    ),
  );
  for (const definition of index.definitions)
    if (patches.has(definition.file)) definition.patch = true;
  return index;
}
