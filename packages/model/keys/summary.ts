// What an operator wants to know of a key: whether it must be set, who reads it and who supplies it.
import type { KeyPlace } from "#sources/facts";
import { isGiven } from "#tools/environment";
import { textOf } from "#tools/texts";
import { runs } from "../processes/code.js";
import { deployedServices } from "../processes/services.js";
import { withDescendants } from "../processes/tree.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { namesOf } from "../services/names.js";
import { isField, isUse, keysOf, takesFromEnvironment } from "./keys.js";

/**
 * - `needed`: the program does not start without it.
 * - `expected`: some code takes it with no fallback.
 * - `optional`: all code that takes it does without.
 * - `unknown`: its field has a validator that is not understood.
 * - `unread`: no code is seen to take it.
 */
export type Need = "needed" | "expected" | "optional" | "unknown" | "unread";

export interface KeySummary {
  key: string;
  need: Need;
  hasDefault: boolean;
  /** Only one that is plainly no secret. */
  default?: string;
  /** Tests are among these only if nothing else is. */
  readers: KeyPlace[];
  fields: KeyPlace[];
  suppliers: KeyPlace[];
  /** The files that list it without supplying it. */
  listings: KeyPlace[];
  /** The services that it reaches. */
  services: string[];
  /** Only tests have it, or only a script that both gives and uses it. */
  isInternal: boolean;
}

/** A service, with every process that it starts. */
export interface ServiceScope {
  name: string;
  aliases: readonly string[];
  processes: readonly Process[];
}

/** Whatever its default looks like, it is not shown. Too wide a match only hides a number. */
const CREDENTIAL =
  /SECRET|PASS|PWD|(?:^|_)PW|TOKEN|KEY|CRED|AUTH|PRIVATE|SALT|SEED|PIN|OTP|CODE|CERT|SIGN|HASH|DSN|LICEN[CS]E|COOKIE|NONCE|PEPPER|MNEMONIC/i;
const HARMLESS = /^(?:true|false|-?\d{1,5}(?:\.\d{1,3})?|\d{1,2}_\d{3})$/;
const CHOICE = /^[A-Za-z][\w.-]{0,23}$/;

export function serviceScopes(registry: Registry): ServiceScope[] {
  return registry.memo(findScopes);
}

function findScopes(registry: Registry): ServiceScope[] {
  return deployedServices(registry).map(({ process, container }) => ({
    ...namesOf(registry, container.definition),
    processes: withDescendants([process]),
  }));
}

/** With `only`, of those services alone: undefined if they neither read the key nor are given it. */
export function keySummaryOf(
  registry: Registry,
  key: string,
  only?: readonly ServiceScope[],
): KeySummary | undefined {
  const given = (only ?? serviceScopes(registry)).flatMap(({ name, processes }) =>
    processes
      .flatMap(({ environment }) => environment(key).filter(isGiven))
      .map(({ place }) => ({ name, place })),
  );
  const isOfService = (place: KeyPlace): boolean =>
    place.role === "supply"
      ? given.some(({ place: { file, start } }) => file === place.file && start === place.start)
      : isRunBy(registry, only ?? [], place);
  const all = keysOf(registry)
    .everyPlaceOf(key)
    .filter((place) => !only || isOfService(place));
  if (all.length === 0) return undefined;
  const product = all.filter(({ file }) => !registry.hasMark(file, "test"));
  const places = product.length > 0 ? product : all;
  const fields = places.filter(isField);
  // A schema speaks for all the code that takes its key, unless that code stops without it.
  const takers = places
    .filter(takesFromEnvironment)
    .filter((place) => fields.length === 0 || isField(place) || place.throws);
  const defaults = takers.filter((place) => place.default !== undefined);
  const shown = new Set(defaults.map((place) => harmlessDefault(registry, place)));
  return {
    key,
    need: needOf(takers),
    hasDefault: defaults.length > 0 || places.some(({ isDefault }) => isDefault),
    ...(shown.size === 1 && { default: [...shown][0] }),
    readers: places.filter(isUse),
    fields,
    suppliers: places.filter(({ role }) => role === "supply" || role === "set"),
    listings: places.filter(({ role }) => role === "document"),
    services: [...new Set(given.map(({ name }) => name))].filter(Boolean).sort(),
    isInternal: product.every(({ local }) => local),
  };
}

function isRunBy(registry: Registry, services: readonly ServiceScope[], place: KeyPlace): boolean {
  if (place.via === "constant" || place.via === "interface" || registry.hasMark(place.file, "test"))
    return false;
  // A unit's workflows and manifests are among what unknown code possibly runs.
  const isCode = registry.hasMark(place.file, "script");
  return services.some(({ processes }) =>
    processes.some((process) => {
      const likelihood = runs(registry, process, place.file);
      return isCode ? likelihood !== undefined : likelihood === "certain";
    }),
  );
}

function needOf(takers: readonly KeyPlace[]): Need {
  if (takers.length === 0) return "unread";
  if (takers.some(({ field, throws }) => field?.needed ?? throws === "onLoad")) return "needed";
  if (takers.some(({ field, optional }) => field && !optional)) return "unknown";
  return takers.every(({ optional, throws }) => optional && !throws) ? "optional" : "expected";
}

function harmlessDefault(
  registry: Registry,
  { key, file, field, default: written }: KeyPlace,
): string | undefined {
  if (typeof written !== "object" || !registry.hasMark(file, "script") || CREDENTIAL.test(key))
    return undefined;
  const text = textOf(registry, file).slice(written.start, written.end);
  return HARMLESS.test(text) || (field?.hasChoices && CHOICE.test(text)) ? text : undefined;
}
