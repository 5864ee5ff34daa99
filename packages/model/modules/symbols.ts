// Follows a name through imports, re-exports and aliases to where it is declared.
import type { Reference } from "#languages/javascript/types";
import { firstOf } from "#support/collections";
import type { Registry } from "../registry.js";
import { textOf } from "../texts.js";

/** Imports may be circular, and an alias may name itself. */
const MAX_STEPS = 24;

export interface DeclaredName {
  file: string;
  /** Dotted, and module-level: `Names.logLevel`, `Config.get`, `default`. */
  name: string;
}

/** Where the thing that a reference names is declared, if that is in the project. */
export function resolveSymbol(
  registry: Registry,
  file: string,
  reference: Reference,
): DeclaredName | undefined {
  return [...meanings(registry, file, reference, false, 0)].at(-1);
}

/** The first thing that a reference may mean, inherited members included, that `find` knows. */
export function findSymbol<T>(
  registry: Registry,
  file: string,
  reference: Reference,
  find: (symbol: DeclaredName) => T | undefined,
): T | undefined {
  return firstOf(meanings(registry, file, reference, true, 0), find);
}

function* meanings(
  registry: Registry,
  file: string,
  { from, path }: Reference,
  inherited: boolean,
  steps: number,
): Generator<DeclaredName> {
  if (steps > MAX_STEPS) return;
  if (from !== undefined) {
    const module = registry.resolve(file, from);
    const found = module === undefined ? undefined : exportOf(registry, module, path, new Set());
    if (found) yield* meanings(registry, found.file, found.reference, inherited, steps + 1);
    return;
  }
  const name = path.join(".");
  yield { file, name };
  for (const alias of registry.facts(file).script?.aliases ?? []) {
    const isOwner = name.startsWith(`${alias.name}.`);
    if (alias.inherits ? !inherited || !isOwner : !isOwner && name !== alias.name) continue;
    const members = path.slice(alias.name.split(".").length);
    const next = { ...alias.to, path: [...alias.to.path, ...members] };
    // A step is charged for each branch, so that many spreads cannot multiply without end.
    yield* meanings(registry, file, next, inherited, (steps += 2));
  }
}

function exportOf(
  registry: Registry,
  file: string,
  path: readonly string[],
  seen: Set<string>,
): { file: string; reference: Reference } | undefined {
  const script = seen.has(file) ? undefined : registry.facts(file).script;
  if (!script) return undefined;
  seen.add(file);
  const [name = "default", ...members] = path;
  const link = script.exports.findLast((candidate) => candidate.name === name);
  if (link) return { file, reference: { ...link.to, path: [...link.to.path, ...members] } };
  if (name === "default") {
    // The default import of a CommonJS module is the whole of its exports.
    return script.commonJs && members.length > 0
      ? exportOf(registry, file, members, new Set())
      : undefined;
  }
  if (script.commonJs && script.exports.some((candidate) => candidate.name === "default")) {
    return exportOf(registry, file, ["default", ...path], new Set());
  }
  for (const specifier of script.stars) {
    const module = registry.resolve(file, specifier);
    if (module === undefined || !mayExport(registry, module, name)) continue;
    const found = exportOf(registry, module, path, seen);
    if (found) return found;
  }
  return undefined;
}

/** From the text alone, so that not every module of a barrel is parsed. */
export function mayExport(registry: Registry, file: string, name: string): boolean {
  const text = textOf(registry, file);
  return text.includes(name) || /export\s*\*|exports\b/.test(text);
}
