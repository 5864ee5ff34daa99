// The keys without which a program does not start.
import type { KeyPlace, Throws } from "#sources/facts";
import { certainlyLoadedBy } from "../modules/graph.js";
import { findSymbol } from "../modules/symbols.js";
import type { Registry } from "../registry.js";
import { keysOf } from "./keys.js";

export interface Requirement extends Throws {
  /** The field or the read. */
  place: KeyPlace;
  /** The script that throws. */
  file: string;
  /** Keys that turn the check off. */
  unless: readonly string[];
}

/** Each check that stops the code around it when its key is unset. */
export function requirementsOf(registry: Registry): readonly Requirement[] {
  return registry.memo(findRequirements);
}

function findRequirements(registry: Registry): Requirement[] {
  const keys = keysOf(registry);
  const ofReads = keys.throwing
    .filter((place) => !mayHaveDefault(registry, place))
    .map((place) => ({
      ...place,
      place,
      unless: place.via === "pydantic" ? [place.key.toLowerCase()] : [],
    }));
  const ofFields = keys.checkedFields.map(({ failure, ...rest }) => ({ ...failure, ...rest }));
  return [...ofFields, ...ofReads].filter(
    ({ throws, thrownBy, file }) =>
      (throws === "onLoad" || thrownBy) && !registry.hasMark(file, "test"),
  );
}

/** A settings service also hands out a schema's defaults, and the properties of objects that it loads. */
function mayHaveDefault(registry: Registry, { key, via }: KeyPlace): boolean {
  const keys = keysOf(registry);
  const hasProperty = (file: string): boolean =>
    !registry.hasMark(file, "test") &&
    keys.literalsIn(file).some((each) => each.key === key && each.kind === "property");
  return (
    via.endsWith("getOrThrow()") &&
    (keys.placesOf(key).some((place) => place.field && place.default !== undefined) ||
      registry.filesMarked("env").some(hasProperty))
  );
}

/** Whether a program that starts with this script is sure to come to a check. */
export function isMetFrom(
  registry: Registry,
  entry: string,
  { file, throws, thrownBy = [] }: Requirement,
): boolean {
  const loaded = certainlyLoadedBy(registry, entry);
  if (!loaded.has(file)) return false;
  if (throws === "onLoad") return true;
  const isThrower = (symbol: { file: string; name: string }): true | undefined =>
    (symbol.file === file && thrownBy.includes(symbol.name)) || undefined;
  return [...loaded].some((caller) =>
    registry
      .facts(caller)
      .script?.loadCalls?.some((call) => findSymbol(registry, caller, call, isThrower)),
  );
}
