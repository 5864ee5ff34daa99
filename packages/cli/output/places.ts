import { ROLE_VERBS } from "#checks/types";
import type { Registry } from "#model/registry";
import { at, type KeyPlace } from "#sources/facts";
import { forTerminal } from "#support/plain-text";
import { linesOf } from "#tools/texts";

const ORDER = Object.keys(ROLE_VERBS);

export function describePlaces(places: readonly KeyPlace[]): string[] {
  return places
    .toSorted((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role))
    .map((place) => {
      const how = [place.via, constantOf(place)].filter((part) => part !== undefined).join(" ");
      return forTerminal(`  ${ROLE_VERBS[place.role].padEnd(9)}  ${at(place)}  ${how}`);
    });
}

export function placesAsJson(registry: Registry, places: readonly KeyPlace[]): object[] {
  return places.map((place) => ({
    role: place.role,
    file: place.file,
    ...linesOf(registry, place.file).positionAt(place.start),
    via: place.via,
    constant: constantOf(place),
  }));
}

function constantOf(place: KeyPlace & { name?: string }): string | undefined {
  return place.through ?? place.name;
}
