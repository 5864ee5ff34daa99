import type { Bundle, DeploymentFacts, Patch, ServiceFacts } from "#formats/deployment/types";
import { append } from "#support/collections";
import { pathFrom } from "#support/paths";
import type { Registry } from "../registry.js";

/** Something from a file's deployment facts, with that file. */
export type In<T> = T & { file: string };

export type Definition = In<ServiceFacts> & { format: DeploymentFacts["format"] };

/** Every file's deployment facts, indexed. */
interface Deployments {
  byFile: Map<string, DeploymentFacts>;
  definitions: Definition[];
  definitionsByFile: Map<string, Definition[]>;
}

const KUSTOMIZATIONS = ["/kustomization.yaml", "/kustomization.yml", "/Kustomization"];

export function deploymentsOf(registry: Registry): Deployments {
  return registry.memo(indexDeployments);
}

export function definitionsOf(registry: Registry, file: string): readonly Definition[] {
  return deploymentsOf(registry).definitionsByFile.get(file) ?? [];
}

export function bundlesNamed(registry: Registry, name: string): In<Bundle>[] | undefined {
  return registry.memo(indexBundles).get(name);
}

/** The file that `from` brings in by a path, which may be that of a Kustomization's folder. */
export function includedAs(registry: Registry, from: string, path: string): string | undefined {
  return ["", ...KUSTOMIZATIONS]
    .map((name) => pathFrom(from, path + name))
    .find((file) => registry.has(file));
}

/** What a Kustomization's patch holds, inline or in a file. */
export function patchesIn(
  registry: Registry,
  file: string,
  { inline, path }: Patch,
): readonly Definition[] {
  if (path !== undefined) return definitionsOf(registry, pathFrom(file, path));
  return (inline ?? []).map((service) => ({ ...service, file, format: "kubernetes" }));
}

function indexDeployments(registry: Registry): Deployments {
  const byFile = new Map<string, DeploymentFacts>();
  const definitionsByFile = new Map<string, Definition[]>();
  for (const file of registry.filesMarked("format")) {
    const { deployment } = registry.facts(file);
    if (!deployment) continue;
    byFile.set(file, deployment);
    for (const service of deployment.services ?? [])
      append(definitionsByFile, file, { ...service, file, format: deployment.format });
  }
  return { byFile, definitions: [...definitionsByFile.values()].flat(), definitionsByFile };
}

function indexBundles(registry: Registry): Map<string, In<Bundle>[]> {
  const index = new Map<string, In<Bundle>[]>();
  for (const [file, { bundles = [], patches = [] }] of deploymentsOf(registry).byFile) {
    for (const bundle of bundles) append(index, bundle.name, { ...bundle, file });
    // A JSON patch of a ConfigMap or a Secret is one more part of it.
    for (const patch of patches) {
      const name = `${patch.target?.kind ?? ""}/${patch.target?.name ?? ""}`;
      for (const { receivers, file: holder } of /^(?:ConfigMap|Secret)\//.test(name)
        ? patchesIn(registry, file, patch)
        : [])
        for (const receiver of receivers) append(index, name, { ...receiver, name, file: holder });
    }
  }
  return index;
}
