// What an import would load. Each module's answers are kept with its facts, so they outlast edits
// to any other file.
import { isBuiltin } from "node:module";
import { findRetypedKeys } from "#checks/keys/retyped";
import { importsOf, staticImportsOf } from "#model/modules/graph";
import type { Registry } from "#model/registry";
import { reachedFrom, remember } from "#support/collections";
import type { FileFacts } from "#tools/repository";
import { holderOf } from "#tools/texts";
import { clientOrServer, firstEffect } from "./load-effects.js";
import { isExecuted, loadsOf } from "./loads.js";

export interface Loading {
  /** The line of its first side effect. */
  effect?: number;
  /** `use client` or `use server`. */
  side?: string;
  /** What it loads in turn. */
  specifiers: string[];
}

/** All that comes with a module, up to the first side effect. */
export interface Footprint {
  effect?: { file: string; line: number };
  modules: Set<string>;
  /** Without `node:`. */
  builtins: Set<string>;
  packages: Set<string>;
}

const loadings = new WeakMap<FileFacts, Loading>();

export function loadingOf(registry: Registry, file: string): Loading {
  const facts = registry.facts(file);
  if (!facts.script) return { specifiers: [], effect: file.endsWith(".json") ? undefined : 1 };
  const { imports } = facts.script;
  return remember(loadings, facts, () => {
    const tree = registry.tree(file);
    if (!tree) return { specifiers: [], effect: 1 };
    const specifiers = imports
      .filter(({ typeOnly, deferred }) => !typeOnly && !deferred)
      .map(({ specifier }) => specifier);
    for (const load of loadsOf(tree)) {
      const isCounted = load.names.length > 0 && specifiers.includes(load.specifier);
      if (isCounted && !isExecuted(tree, load))
        specifiers.splice(specifiers.indexOf(load.specifier), 1);
    }
    const effect = firstEffect(tree);
    return {
      specifiers,
      side: clientOrServer(tree),
      effect: effect && tree.lines.lineAt(effect.start),
    };
  });
}

export function footprintOf(registry: Registry, module: string): Footprint {
  return registry.memo(findFootprint, module);
}

function findFootprint(registry: Registry, module: string): Footprint {
  const footprint: Footprint = {
    modules: new Set([module]),
    builtins: new Set(),
    packages: new Set(),
  };
  for (const file of footprint.modules) {
    const { effect, specifiers } = loadingOf(registry, file);
    if (effect !== undefined) return { ...footprint, effect: { file, line: effect } };
    for (const specifier of specifiers) {
      const next = registry.resolve(file, specifier);
      if (next !== undefined) footprint.modules.add(next);
      else if (isBuiltin(specifier)) footprint.builtins.add(bareName(specifier));
      else footprint.packages.add(specifier);
    }
  }
  return footprint;
}

export function bareName(specifier: string): string {
  return specifier.replace(/^node:/, "");
}

/** Whether loading one module loads another, now or once the keys on the way are fixed. */
export function leadsTo(
  registry: Registry,
  from: string,
  to: string,
  withDeferred = false,
): boolean {
  return registry.memo(withDeferred ? everLoaded : loadedAtOnce, from).has(to);
}

function everLoaded(registry: Registry, from: string): Set<string> {
  return reachedFrom([from], (it) => [...importsOf(registry, it), ...gainedBy(registry, it)]);
}

function loadedAtOnce(registry: Registry, from: string): Set<string> {
  return reachedFrom([from], (it) => [...staticImportsOf(registry, it), ...gainedBy(registry, it)]);
}

/** ESLint fixes each file without seeing the others' fixes, and two of them can close a cycle. */
function gainedBy(registry: Registry, file: string): string[] {
  return holderOf(registry, file).memo(findGained, file);
}

function findGained(registry: Registry, file: string): string[] {
  return findRetypedKeys(registry, file)
    .filter(({ messageId }) => messageId === "retyped")
    .map(({ constant }) => constant.file);
}
