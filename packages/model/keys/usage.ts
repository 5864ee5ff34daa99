// What the whole project does with a key, and where else it is spoken of.
import type { KeyPlace } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import type { Registry } from "../registry.js";
import { type Family, keysOf } from "./keys.js";

export interface Usage {
  reads: KeyPlace[];
  /** Set or supplied. */
  gives: KeyPlace[];
  /** Listed, in an example, an env interface or `turbo.json`. */
  listings: KeyPlace[];
  /** A constant, or a schema's field. */
  declarations: KeyPlace[];
}

interface Pattern extends Family {
  matches: (key: string) => boolean;
}

export function usageOf(registry: Registry, key: string): Usage {
  return registry.memo(findUsage, key);
}

function findUsage(registry: Registry, key: string): Usage {
  const places = keysOf(registry).placesOf(key);
  const gives = places.filter(({ role }) => role === "set" || role === "supply");
  // A test that sets a key reads it only to put it back, or to see that it took, unless it tries a wrapper.
  const isRestoring = ({ file, via }: KeyPlace): boolean =>
    registry.hasMark(file, "test") &&
    !via.endsWith("()") &&
    gives.some((give) => give.file === file && give.role === "set" && give.group === undefined);
  const inAnyCase =
    key === key.toUpperCase()
      ? []
      : keysOf(registry)
          .placesOf(key.toUpperCase())
          .filter(({ anyCase }) => anyCase);
  return {
    reads: [...places, ...inAnyCase].filter(
      (place) => place.role === "read" && !isRestoring(place),
    ),
    gives,
    listings: places.filter(({ role, via }) => role === "document" || via === "interface"),
    declarations: places.filter(({ via }) => via === "constant" || via === "schema"),
  };
}

/** Where product code looks a key up in an `env` that it was handed, which is likely a read. */
export function lookupsOf(registry: Registry, key: string): KeyPlace[] {
  return registry
    .filesWithWord(key)
    .filter((file) => registry.hasMark(file, "env") || registry.hasName(file, `.${key}`))
    .filter((file) => !registry.hasMark(file, "test"))
    .flatMap((file) =>
      (registry.facts(file).script?.literals ?? [])
        .filter((literal) => literal.lookup && literal.key === key)
        .map((literal): KeyPlace => ({ ...literal, file, role: "read", via: "env" })),
    );
}

/** A file that may use a key in a way that is not followed: another language, or a bare string. */
export function mentionOf(
  registry: Registry,
  key: string,
  counts: (file: string) => boolean = () => true,
): string | undefined {
  const keys = keysOf(registry);
  const mentions = (file: string): boolean => {
    if (registry.hasMark(file, "prose")) return false;
    if (!registry.hasMark(file, "script") && !registry.hasMark(file, "format")) return true;
    // A test that sets a key names it again to clear or expect it.
    if (registry.hasMark(file, "test") && keys.inFile(file).some((place) => place.key === key))
      return false;
    return (
      registry.mentions(file, key) || keys.literalsIn(file).some((literal) => literal.key === key)
    );
  };
  return registry.filesWithWord(key).find((file) => mentions(file) && counts(file));
}

/** A page of prose that names a key. */
export function documentOf(registry: Registry, key: string): string | undefined {
  return registry.filesWithWord(key).find((file) => registry.hasMark(file, "prose"));
}

/** The `turbo.json` whose wildcard takes a key in. */
export function wildcardOf(registry: Registry, key: string): string | undefined {
  return registry.memo(findWildcards).find(({ matches }) => matches(key))?.file;
}

/** The computed keys that may read this one. A test that goes through a family only clears it. */
export function familiesOf(registry: Registry, key: string): Family[] {
  return registry
    .memo(findFamilies)
    .filter(({ file, matches }) => matches(key) && !registry.hasMark(file, "test"));
}

function findWildcards(registry: Registry): Pattern[] {
  return registry
    .filesMarked("format")
    .flatMap((file) =>
      (registry.facts(file).deployment?.wildcards ?? []).map((pattern) =>
        compiled({ pattern, file }),
      ),
    );
}

function findFamilies(registry: Registry): Pattern[] {
  return keysOf(registry).families.map(compiled);
}

function compiled(family: Family): Pattern {
  return { ...family, matches: nameMatcher([family.pattern]) };
}
