import type { Location, Position, ReferenceParams } from "vscode-languageserver/node";
import { keysOf } from "#model/keys/keys";
import type { KeyPlace, KeyRole } from "#sources/facts";
import type { Request, View } from "../view.js";
import { keyAt, type Spelling, spellingsOf } from "./key-at.js";

const GIVES: KeyRole[] = ["supply", "set", "document"];

/** Its constant; with none, its declaration or schema; else the other side from where one stands. */
export function keyDefinition(request: Request, position: Position): Location[] | undefined {
  const found = keyAt(request, position);
  if (!found) return undefined;
  const keys = keysOf(request.view.registry);
  const places = keys.everyPlaceOf(found.key);
  const givers = places.filter(({ role }) => GIVES.includes(role));
  const readers = places.filter(({ role }) => role === "read");
  const isHere = ({ file, start }: KeyPlace): boolean =>
    file === found.file && start === found.start;
  const choices = [
    keys.constantsOf(found.key),
    places.filter(({ role }) => role === "declare"),
    ...(givers.some(isHere) ? [readers, givers] : [givers, readers]),
  ];
  return locations(request.view, choices.find((choice) => choice.length > 0) ?? []);
}

export function references(
  request: Request,
  { position, context }: ReferenceParams,
): Location[] | null {
  const found = keyAt(request, position);
  if (!found) return null;
  const spellings = spellingsOf(request.view.registry, found.key).filter(
    (spelling) =>
      context.includeDeclaration || !("role" in spelling && spelling.role === "declare"),
  );
  return locations(request.view, spellings);
}

/** One place can both read and set a key. */
function locations(view: View, spellings: readonly Spelling[]): Location[] {
  const distinct = new Map(
    spellings.map((spelling) => [`${spelling.start} ${spelling.file}`, spelling]),
  );
  return [...distinct.values()].flatMap((spelling) => view.locate(spelling) ?? []);
}
