// Gathers every file's share of the keys. Over unsaved text, only the shares that it changes are redone.
import type { KeyPlace } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { SymbolFinder } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { FieldUses } from "./field-uses.js";
import { declaresFields, Schemas } from "./schemas.js";
import { plainShareOf, scriptShareOf } from "./shares.js";
import { type Share } from "./types.js";
import { Wrappers } from "./wrappers.js";

export interface Collected {
  /** One that an edit has not changed is the same object as before. */
  shares: Share[];
  schemas: Schemas;
  fieldUses: FieldUses;
}

interface InScripts extends Omit<Collected, "shares"> {
  wrappers: Wrappers;
  shares: Map<string, Share>;
  strays: Map<string, Share>;
  /** The scripts in which an edit can change the schemas, or another script's share. */
  consulted: ReadonlySet<string>;
}

export function collectKeys(registry: Registry): Collected {
  const { schemas, fieldUses, shares, strays } = (
    editedScripts(registry)?.length === 0 ? registry.saved : registry
  ).memo(collectScripts);
  const formats = registry.filesMarked("format").map((file) => plainShareOf(registry, file));
  return {
    schemas,
    fieldUses,
    shares: [...formats, ...shares.values(), schemas.share, ...strays.values()],
  };
}

/** Undefined if more is unsaved than the texts of known files. */
function editedScripts(registry: Registry): string[] | undefined {
  const { saved, config, files, unsavedFiles } = registry;
  if (config !== saved.config || files !== saved.files) return undefined;
  return unsavedFiles.filter((file) => [registry, saved].some((it) => it.hasMark(file, "script")));
}

/** What the saved scripts gave, if the edits leave that true of all the others. */
function reusableFor(registry: Registry): InScripts | undefined {
  const edited = editedScripts(registry);
  if (!edited?.length || edited.some((file) => declaresFields(registry, file))) return undefined;
  const saved = registry.saved.memo(collectScripts);
  return edited.some((file) => saved.consulted.has(file)) ? undefined : saved;
}

function collectScripts(registry: Registry): InScripts {
  const saved = reusableFor(registry);
  const symbols = new SymbolFinder(registry);
  const isConstantName = nameMatcher(registry.config.keys.constantNames);
  const schemas = saved?.schemas ?? new Schemas(symbols);
  const wrappers = new Wrappers(symbols, [
    ...registry.filesMarked("env"),
    ...registry.filesHolding(isConstantName),
  ]);
  const kept = saved?.wrappers.equals(wrappers) ? saved : undefined;
  const byFile = (
    files: Iterable<string>,
    before: ReadonlyMap<string, Share> | undefined,
    collect: (file: string) => Share,
  ): Map<string, Share> => {
    const all = new Map<string, Share>();
    for (const file of files)
      all.set(file, (registry.isUnsaved(file) ? undefined : before?.get(file)) ?? collect(file));
    return all;
  };
  const shares = byFile(wrappers.files, kept?.shares, (file) =>
    scriptShareOf({ symbols, schemas, wrappers, isConstantName }, file),
  );
  const fieldUses = new FieldUses(symbols, schemas);
  const strays = byFile(fieldUses.filesWithStrays(), kept?.strays, (file) => {
    const isNew = ({ start }: KeyPlace): boolean =>
      !shares.get(file)?.places.some((place) => place.start === start);
    const places = fieldUses.straysIn(file).filter(isNew);
    return { places, constants: [], families: [], unseenReads: [] };
  });
  const consulted = new Set([...symbols.opened, ...schemas.homes]);
  return { schemas, fieldUses, wrappers, shares, strays, consulted };
}
