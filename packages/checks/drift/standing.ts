// Where a key stands: who takes it, who gives it, and who else speaks of it.
import { isField, keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import { nameMatcher } from "#support/globs";

export interface Standing {
  key: string;
  reads: KeyPlace[];
  /** Set or supplied. */
  gives: KeyPlace[];
  /** Listed, in an example, an env interface or `turbo.json`. */
  listings: KeyPlace[];
  /** A constant, a schema's field or an interface's. */
  declarations: KeyPlace[];
}

export function standingOf(registry: Registry, key: string): Standing {
  return registry.memo(findStanding, key);
}

function findStanding(registry: Registry, key: string): Standing {
  const places = keysOf(registry).placesOf(key);
  const gives = places.filter(({ role }) => role === "set" || role === "supply");
  // A test that sets a key reads it only to put it back, or to see that it took.
  const isRestoring = ({ file }: KeyPlace): boolean =>
    registry.hasMark(file, "test") &&
    gives.some((give) => give.file === file && give.role === "set" && give.group === undefined);
  return {
    key,
    reads: places.filter(
      (place) => isField(place) || (place.role === "read" && !isRestoring(place)),
    ),
    gives,
    listings: places.filter(({ role, via }) => role === "document" || via === "interface"),
    declarations: places.filter(({ role }) => role === "declare"),
  };
}

export function constantOf({ declarations }: Standing): KeyPlace | undefined {
  return declarations.find(({ via }) => via === "constant");
}

/** `set`: nothing reads it. `read`: nothing gives it. `literal`: it is used as no key. */
export type Side = "set" | "read" | "literal";

/** Which kind of orphan a key is, if it is one. */
export function sideOf({ reads, gives, listings, declarations }: Standing): Side | undefined {
  const isGiven = gives.length + listings.length > 0;
  if (reads.length > 0) return isGiven || declarations.length > 0 ? undefined : "read";
  if (isGiven) return "set";
  return declarations.length > 0 ? undefined : "literal";
}

/** A file that may use a key in a way that is not followed: another language, or a bare string. */
export function mentionOf(registry: Registry, key: string): string | undefined {
  return registry.filesWithWord(key).find((file) => {
    if (registry.hasMark(file, "prose")) return false;
    if (!registry.hasMark(file, "script") && !registry.hasMark(file, "format")) return true;
    const keys = keysOf(registry);
    const isTest = registry.hasMark(file, "test");
    // A test that sets a key names it again to clear or expect it.
    if (isTest && keys.inFile(file).some((place) => place.key === key)) return false;
    return (
      registry.mentions(file, key) || keys.literalsIn(file).some((literal) => literal.key === key)
    );
  });
}

/** A page of prose that names a key. */
export function documentOf(registry: Registry, key: string): string | undefined {
  return registry.filesWithWord(key).find((file) => registry.hasMark(file, "prose"));
}

/** The `turbo.json` whose wildcard takes a key in. */
export function wildcardOf(registry: Registry, key: string): string | undefined {
  return registry.memo(wildcards).find(({ matches }) => matches(key))?.file;
}

function wildcards(registry: Registry): { file: string; matches: (key: string) => boolean }[] {
  return registry.filesMarked("format").flatMap((file) => {
    const patterns = registry.facts(file).deployment?.wildcards;
    return patterns ? [{ file, matches: nameMatcher(patterns) }] : [];
  });
}

/** The computed key that may read this one. */
export function familyOf(
  registry: Registry,
  key: string,
): { pattern: string; file: string } | undefined {
  return registry.memo(familyMatchers).find(({ matches }) => matches(key));
}

function familyMatchers(
  registry: Registry,
): { pattern: string; file: string; matches: (key: string) => boolean }[] {
  return (
    keysOf(registry)
      // A test that goes through a family only clears it.
      .families.filter(({ file }) => !registry.hasMark(file, "test"))
      .map((family) => ({ ...family, matches: nameMatcher([family.pattern]) }))
  );
}

/** Where product code looks a key up in an `env` that it was handed, which is likely a read. */
export function lookupsOf(registry: Registry, key: string): KeyPlace[] {
  return registry
    .filesWithWord(key)
    .filter((file) => registry.hasMark(file, "env") || registry.hasName(file, key))
    .filter((file) => !registry.hasMark(file, "test"))
    .flatMap((file) =>
      (registry.facts(file).script?.literals ?? [])
        .filter((literal) => literal.lookup && literal.key === key)
        .map((literal): KeyPlace => ({ ...literal, file, role: "read", via: "env" })),
    );
}
