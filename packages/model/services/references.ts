import type { Bundle, Env, Reference } from "#formats/deployment/types";
import type { KeyPlace } from "#sources/facts";
import type { Registry } from "../registry.js";
import { chartsOf } from "./charts.js";
import { deploymentsOf, type In } from "./deployments.js";
import { suppliesIn, suppliesOfEnvFile } from "./env-files.js";
import { meantBy, type Scope } from "./scope.js";

/** The supplies that an env holds, and those that its references lead to. */
export function expand(registry: Registry, file: string, env: Env, scope: Scope): KeyPlace[] {
  const places: KeyPlace[] = [];
  const seen = new Set<string>();
  // Bundles are looked up from `file`: a named template in a library chart uses its caller's values.
  const visit = (holder: In<Env>, prefix: string, context: string | undefined): void => {
    const own = suppliesIn(registry, holder.file);
    const add = (place: KeyPlace | undefined): void => {
      if (place) places.push(prefix ? { ...place, key: prefix + place.key } : place);
    };
    for (const start of holder.supplies) add(own.get(start));
    for (const reference of holder.references) {
      if (reference.kind === "file") {
        suppliesOfEnvFile(registry, holder.file, reference.path, scope).forEach(add);
        continue;
      }
      const innerPrefix = reference.kind === "object" ? (reference.prefix ?? "") : prefix;
      const innerContext =
        reference.kind === "template" ? (reference.context ?? context) : undefined;
      for (const bundle of bundlesFor(registry, file, reference, context, scope)) {
        const id = [bundle.file, bundle.name, bundle.supplies[0], innerPrefix, innerContext].join(
          "\n",
        );
        if (seen.has(id)) continue;
        seen.add(id);
        visit(bundle, innerPrefix, innerContext);
      }
    }
  };
  visit({ ...env, file }, "", undefined);
  return places;
}

function bundlesFor(
  registry: Registry,
  from: string,
  reference: Exclude<Reference, { kind: "file" }>,
  context: string | undefined,
  scope: Scope,
): In<Bundle>[] {
  const { bundlesByName } = deploymentsOf(registry);
  if (reference.kind === "template") {
    return meantBy(
      registry,
      from,
      bundlesByName.get(`template/${reference.name}`) ?? [],
      undefined,
    );
  }
  if (reference.kind === "values") {
    const isRelative = reference.path.startsWith(".");
    if (isRelative && context === undefined) return [];
    const path = isRelative ? `${context ?? ""}${reference.path}` : reference.path;
    return chartsOf(registry).valuesAt(from, path, (file) => scope?.has(file) ?? true);
  }
  const named = bundlesByName.get(reference.name) ?? alikeInChart(registry, from, reference.name);
  // Without a backend to choose by, a Kustomize overlay's additions count along with their base.
  return scope ? meantBy(registry, from, named, scope) : named;
}

/** One chart may spell a name in two ways: `{{ .Release.Name }}-env` and `{{ $name }}-env`. */
function alikeInChart(registry: Registry, from: string, name: string): In<Bundle>[] {
  if (!name.includes("{{")) return [];
  const { byFile } = deploymentsOf(registry);
  const shape = (text: string): string => text.replace(/\{\{.*\}\}/, "*");
  return (chartsOf(registry).of(from)?.templates ?? []).flatMap((file) =>
    (byFile.get(file)?.bundles ?? []).flatMap((bundle) =>
      shape(bundle.name) === shape(name) ? { ...bundle, file } : [],
    ),
  );
}
