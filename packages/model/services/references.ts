import type { Blind, Bundle, Env, EnvReference } from "#formats/deployment/types";
import { type KeyPlace, type Span, startOfFile } from "#sources/facts";
import type { Registry } from "../registry.js";
import { chartsOf } from "./charts.js";
import { bundlesNamed, deploymentsOf, type In } from "./deployments.js";
import { suppliesIn, suppliesOfEnvFile } from "./env-files.js";
import { meantBy, type Scope, scopeOf } from "./scope.js";

export interface GivenKeys {
  /** A `key` is the name that arrives, so with any `envFrom` prefix. */
  places: KeyPlace[];
  /** Why there may be more. */
  blind?: In<Blind>;
}

/** The supplies that an env holds, and those that its references lead to. Paths start at `home`. */
export function expand(
  registry: Registry,
  file: string,
  env: Env,
  scope: Scope,
  home = file,
): GivenKeys {
  const seen = new Set<string>();
  let blind: GivenKeys["blind"];
  // Bundles are looked up from `file`: a named template in a library chart uses its caller's values.
  const visit = (holder: In<Env>, from: string, context: string | undefined): KeyPlace[] => {
    if (holder.blind) blind ??= { ...holder.blind, file: holder.file };
    const follow = (reference: EnvReference): KeyPlace[] => {
      const lacks = (what: string, at?: Span): [] => {
        blind ??= {
          ...startOfFile(holder.file),
          ...at,
          reason: `${what} is not in the repository`,
        };
        return [];
      };
      if (reference.kind === "file") {
        const { path, at } = reference;
        return suppliesOfEnvFile(registry, from, path, scope) ?? lacks(`the env file ${path}`, at);
      }
      const inner = reference.kind === "template" ? (reference.context ?? context) : undefined;
      const bundles = bundlesFor(registry, file, reference, context, scope);
      const places = bundles.flatMap((bundle) => {
        const id = [bundle.file, bundle.name, bundle.supplies[0], inner].join("\n");
        if (seen.has(id)) return [];
        seen.add(id);
        return visit(bundle, bundle.file, inner);
      });
      if (reference.kind !== "object") return places;
      if (bundles.length === 0) return lacks(reference.name.replace("/", " "), reference.at);
      const removed = new Set(bundles.flatMap(({ resets }) => resets?.keys ?? []));
      const { prefix } = reference;
      return places
        .filter(({ key }) => !removed.has(key))
        .map((place) => (prefix ? { ...place, key: prefix + place.key } : place));
    };
    const own = suppliesIn(registry, holder.file);
    return [
      ...holder.supplies.flatMap((start) => own.get(start) ?? []),
      ...holder.references.flatMap(follow),
    ];
  };
  return { places: visit({ ...env, file }, home, undefined), blind };
}

function bundlesFor(
  registry: Registry,
  from: string,
  reference: Exclude<EnvReference, { kind: "file" }>,
  context: string | undefined,
  scope: Scope,
): In<Bundle>[] {
  if (reference.kind === "template") {
    return meantBy(
      registry,
      from,
      bundlesNamed(registry, `template/${reference.name}`) ?? [],
      undefined,
    );
  }
  if (reference.kind === "values") {
    const isRelative = reference.path.startsWith(".");
    if (isRelative && context === undefined) return [];
    const path = isRelative ? `${context ?? ""}${reference.path}` : reference.path;
    return chartsOf(registry).valuesAt(from, path, (file) => scope?.has(file) ?? true);
  }
  const named =
    bundlesNamed(registry, reference.name) ?? alikeInChart(registry, from, reference.name);
  const meant = scope ? meantBy(registry, from, named, scope) : named;
  // A generator with `behavior: replace` discards what the bases of its Kustomization have.
  const replaced = meant.flatMap(({ resets, file }) =>
    resets?.supplies ? [...scopeOf(registry, [file])].slice(1) : [],
  );
  return meant.filter(({ file }) => !replaced.includes(file));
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
