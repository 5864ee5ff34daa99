// Follows a name through imports, re-exports and aliases to where it is declared.
import type { Reference } from "#languages/facts/script";
import { submoduleOf } from "#languages/python/modules";
import { firstOf } from "#support/collections";
import { memoizeByText } from "#support/memoize";
import { holderOf, textOf } from "#tools/texts";
import type { Registry } from "../registry.js";

/** An alias may name a member of itself, and many spreads multiply the ways to go. */
const [MAX_DEPTH, MAX_STEPS] = [32, 2000];

/** A name as one file sees it. */
export interface NameStep extends Reference {
  file: string;
}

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
  const steps = [...followName(registry, [{ ...reference, file }], { inherited: false })];
  const last = steps.findLast(({ from }) => from === undefined);
  return last && { file: last.file, name: last.path.join(".") };
}

/** The first thing that a reference may mean, inherited members included, that `find` knows. */
export function findSymbol<T>(
  registry: Registry,
  file: string,
  reference: Reference,
  find: (symbol: DeclaredName) => T | undefined,
  opened?: Set<string>,
): T | undefined {
  return firstOf(followName(registry, [{ ...reference, file }], { opened }), (step) =>
    step.from === undefined ? find({ file: step.file, name: step.path.join(".") }) : undefined,
  );
}

/** `findSymbol` for work that is reused until one of the modules that it has opened is edited. */
export class SymbolFinder {
  readonly opened = new Set<string>();

  constructor(readonly registry: Registry) {}

  find<T>(
    file: string,
    reference: Reference,
    find: (symbol: DeclaredName) => T | undefined,
  ): T | undefined {
    return findSymbol(this.registry, file, reference, find, this.opened);
  }
}

/**
 * These names, and every name that they lead to, in the order in which they are met. `opened` gains
 * each module that an import leads into.
 */
export function* followName(
  registry: Registry,
  starts: readonly NameStep[],
  { inherited = true, opened }: { inherited?: boolean; opened?: Set<string> } = {},
): Generator<NameStep> {
  const seen = new Set<string>();
  // Gives whether the step led to a declaration.
  function* follow(step: NameStep, depth: number): Generator<NameStep, boolean> {
    const { file, from, path } = step;
    const id = [file, from, ...path].join("\0");
    if (seen.has(id) || depth > MAX_DEPTH || seen.size >= MAX_STEPS) return false;
    seen.add(id);
    yield step;
    if (from === undefined) {
      for (const next of aliasSteps(registry, step, inherited)) yield* follow(next, depth + 1);
      return true;
    }
    const module = registry.resolve(file, from);
    if (module !== undefined) opened?.add(module);
    for (const next of module === undefined ? [] : exportSteps(registry, module, path, opened)) {
      if (yield* follow(next, depth + 1)) return true;
    }
    // A name in a Python package may be one of its modules.
    const [inner, ...rest] = registry.hasMark(file, "python") ? path : [];
    return (
      inner !== undefined &&
      (yield* follow({ file, from: submoduleOf(from, inner), path: rest }, depth + 1))
    );
  }
  for (const start of starts) yield* follow(start, 0);
}

/** What an export of a module stands for there. Behind `export *`, it may be one of several. */
export function* exportSteps(
  registry: Registry,
  file: string,
  path: readonly string[],
  opened?: Set<string>,
): Generator<NameStep> {
  const { exports = [], stars = [], commonJs } = registry.facts(file).script ?? {};
  const [name = "default", ...members] = path;
  const link = exports.findLast((candidate) => candidate.name === name);
  if (link) yield { ...link.to, file, path: [...link.to.path, ...members] };
  else if (name === "default") {
    // The default import of a CommonJS module is the whole of its exports.
    if (commonJs && members.length > 0) yield* exportSteps(registry, file, members, opened);
  } else if (commonJs && exports.some((candidate) => candidate.name === "default")) {
    yield* exportSteps(registry, file, ["default", ...path], opened);
  } else {
    for (const from of stars) {
      const module = registry.resolve(file, from);
      if (module !== undefined) opened?.add(module);
      if (module === undefined || mayExport(registry, module, name))
        yield { file, from, path: [...path] };
    }
  }
}

function aliasSteps(registry: Registry, { file, path }: NameStep, inherited: boolean): NameStep[] {
  const name = path.join(".");
  return (registry.facts(file).script?.aliases ?? []).flatMap((alias) => {
    const isOwner = name.startsWith(`${alias.name}.`);
    if (alias.inherits ? !inherited || !isOwner : !isOwner && name !== alias.name) return [];
    const members = path.slice(alias.name.split(".").length);
    return { ...alias.to, file, path: [...alias.to.path, ...members] };
  });
}

/** From the text alone, so that not every module of a barrel is parsed. */
export function mayExport(registry: Registry, file: string, name: string): boolean {
  return holderOf(registry, file).memo(exportTest, file)(name);
}

function exportTest(registry: Registry, file: string): (name: string) => boolean {
  const text = textOf(registry, file);
  if (/(?:ex|im)port\s*\*|exports\b/.test(text)) return () => true;
  return memoizeByText((name) => text.includes(name));
}
