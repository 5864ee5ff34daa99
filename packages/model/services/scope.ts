import { pathMatcher } from "#support/globs";
import { sharedFolders } from "#support/paths";
import type { Registry } from "../registry.js";
import { chartsOf } from "./charts.js";
import { deploymentsOf, includedAs } from "./deployments.js";

/** The files of one backend. With none, the whole project is meant. */
export type Scope = ReadonlySet<string> | undefined;

/** `files` and all that they bring in: includes, Kustomize resources, the chart for Helm values. */
export function scopeOf(registry: Registry, files: readonly string[]): Set<string> {
  const { byFile } = deploymentsOf(registry);
  const scope = new Set(files);
  for (const file of scope) {
    const deployment = byFile.get(file);
    const patches = (deployment?.patches ?? []).flatMap(({ path }) => path ?? []);
    for (const include of [...(deployment?.includes ?? []), ...patches]) {
      const found = includedAs(registry, file, include);
      if (found !== undefined) scope.add(found);
    }
    if (deployment?.format !== "helm-values") continue;
    const templates = chartsOf(registry).templatesFor(file);
    if (!templates.some((template) => scope.has(template)))
      for (const template of templates) scope.add(template);
  }
  return scope;
}

/**
 * Of things that a name may mean, those that `from` means: the backend's own if it has any, else
 * the nearest. What another backend has is never lent, or a gap would go unseen.
 */
export function meantBy<T extends { file: string }>(
  registry: Registry,
  from: string,
  candidates: readonly T[],
  scope: Scope,
): T[] {
  if (!scope) return nearest(from, candidates);
  const own = candidates.filter(({ file }) => scope.has(file));
  if (own.length > 0) return own;
  const ofBackends = registry.memo(filesOfBackends);
  return nearest(
    from,
    candidates.filter(({ file }) => !ofBackends(file)),
  );
}

function filesOfBackends(registry: Registry): (file: string) => boolean {
  const isListed = pathMatcher(
    registry.config.parity.flatMap(({ backends }) => backends.flatMap(({ files }) => files)),
  );
  const included = scopeOf(registry, [...deploymentsOf(registry).byFile.keys()].filter(isListed));
  return (file) => included.has(file) || isListed(file);
}

/** Those that share the most folders with `from`. */
export function nearest<T extends { file: string }>(from: string, candidates: readonly T[]): T[] {
  if (candidates.length < 2) return [...candidates];
  const closeness = candidates.map(({ file }) =>
    file === from ? Infinity : sharedFolders(from, file),
  );
  const best = closeness.reduce((a, b) => Math.max(a, b));
  return candidates.filter((_, index) => closeness[index] === best);
}
