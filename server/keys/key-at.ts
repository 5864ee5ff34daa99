import type { Position, Range } from "vscode-languageserver/node";
import { keyExceptions } from "#checks/exceptions/tables";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import type { Place, Span } from "#sources/facts";
import type { Request } from "../view.js";

/** A place where a key is named, whether or not it is read or set there. */
export interface Spelling extends Place {
  key: string;
  /** The constant that stands for the key here. */
  through?: string;
}

export function keyAt(
  { view, document }: Request,
  position: Position,
): (Spelling & { range: Range }) | undefined {
  const offset = document.analysedOffset(position);
  if (offset === undefined) return undefined;
  const [found] = spellingsIn(view.registry, document.file)
    .filter(({ start, end }) => start <= offset && offset <= end)
    .sort((a, b) => a.end - a.start - (b.end - b.start));
  const range = found && document.find(found);
  return range && { ...found, range };
}

/** A key's places, then the bare strings, properties and exceptions that have its name. */
export function spellingsOf(registry: Registry, key: string): Spelling[] {
  return filesNaming(registry, key).flatMap((file) =>
    spellingsIn(registry, file).filter((spelling) => spelling.key === key),
  );
}

/** The files that hold a key, as a place or as a mere word. */
export function filesNaming(registry: Registry, key: string): string[] {
  const placed = keysOf(registry)
    .everyPlaceOf(key)
    .map(({ file }) => file);
  const { file: config } = registry.config;
  return [...new Set([...placed, ...registry.filesWithWord(key), ...(config ? [config] : [])])];
}

function spellingsIn(registry: Registry, file: string): Spelling[] {
  const keys = keysOf(registry);
  const others = file === registry.config.file ? exceptionNames(registry) : keys.literalsIn(file);
  const known = others.filter(({ key }) => keys.has(key)).map((other) => ({ ...other, file }));
  return [...keys.everyPlaceIn(file), ...known];
}

function exceptionNames({ config }: Registry): (Span & { key: string })[] {
  return keyExceptions(config).map(({ name, start, end, line }) => ({
    key: name,
    start,
    end,
    line,
  }));
}
