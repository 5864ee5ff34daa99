// Decides whether a key has drifted: it is an orphan, it has a twin, and nothing innocent explains it.
import type { Exception } from "#config/types";
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import { compareText } from "#support/collections";
import { entryFinder } from "../exceptions/tables.js";
import { evidenceFor } from "./evidence.js";
import { foreignImageOf, innocentExplanation, type Pair } from "./innocence.js";
import { lookalikesOf } from "./lookalikes.js";
import { distanceOf, resemblanceOf } from "./resemblance.js";
import {
  constantOf,
  documentOf,
  lookupsOf,
  mentionOf,
  type Side,
  sideOf,
  type Standing,
  standingOf,
} from "./standing.js";

export interface Drift {
  side: Side;
  twin: string;
  /** Where the twin is read, set or declared. */
  twinPlace: KeyPlace;
  evidence: string;
}

export interface Verdict {
  /** Present if the key is reported, or would be but for `external`. */
  drift?: Drift;
  /** The `keys.external` entry that excuses the drift. */
  external?: Exception;
  /** Why it is not reported, if there is no drift. */
  reason?: string;
}

export function verdictOn(registry: Registry, key: string): Verdict {
  return registry.memo(findVerdict, key);
}

function findVerdict(registry: Registry, key: string): Verdict {
  const verdict = judge(registry, standingOf(registry, key));
  return { ...verdict, external: verdict.drift && externalEntryFor(registry, key) };
}

export function externalEntryFor(registry: Registry, key: string): Exception | undefined {
  return registry.memo(externalFinder)([key]);
}

function externalFinder({ config }: Registry): ReturnType<typeof entryFinder> {
  return entryFinder(config.keys.external);
}

function judge(registry: Registry, orphan: Standing): Verdict {
  const side = sideOf(orphan);
  if (!side) return { reason: "it is no orphan: it is both read and given or declared" };
  const closest = closestTwin(registry, orphan, side);
  if (!closest) return { reason: "no key on the other side resembles it closely enough" };
  const { pair, drift } = closest;
  const reason =
    innocentExplanation(registry, pair) ??
    keptAlive(registry, orphan.key, side) ??
    faultOfTwin(registry, pair, side);
  return reason === undefined ? { drift } : { reason: `it resembles ${drift.twin}, but ${reason}` };
}

function closestTwin(
  registry: Registry,
  orphan: Standing,
  side: Side,
): { pair: Pair; drift: Drift } | undefined {
  const keys = keysOf(registry);
  const candidates = lookalikesOf(registry, orphan.key).flatMap((key) => {
    const onlySlips = side === "literal" && keys.constantsOf(key).length === 0;
    const resemblance = resemblanceOf(orphan.key, key, onlySlips);
    if (!resemblance) return [];
    const pair = { orphan, twin: standingOf(registry, key), resemblance };
    const evidence = evidenceFor(registry, pair, side);
    const twinPlace = evidence === undefined ? undefined : placeAsTwin(registry, pair, side);
    if (!twinPlace || evidence === undefined) return [];
    return [
      {
        pair,
        drift: { side, twin: key, twinPlace, evidence },
        distance: distanceOf(resemblance, orphan.key, key),
      },
    ];
  });
  return candidates.sort(
    (a, b) => a.distance - b.distance || compareText(a.drift.twin, b.drift.twin),
  )[0];
}

/** The place that puts a key on the other side, if it has one. Product code is named before tests. */
function placeAsTwin(registry: Registry, { twin }: Pair, side: Side): KeyPlace | undefined {
  const constant = constantOf(twin);
  const others =
    side === "read"
      ? [...twin.gives, ...twin.listings].filter(
          (place) => foreignImageOf(registry, place) === undefined,
        )
      : twin.reads.length > 0
        ? twin.reads
        : lookupsOf(registry, twin.key);
  const schemas = twin.declarations.filter(({ via }) => via === "schema");
  const places = [...schemas, ...others, ...twin.declarations].filter(({ local }) => !local);
  const product = places.filter(({ file }) => !registry.hasMark(file, "test"));
  const reader =
    side === "read" ? undefined : product.find(({ file }) => registry.hasMark(file, "script"));
  return constant ?? reader ?? product[0] ?? places[0];
}

function keptAlive(registry: Registry, key: string, side: Side): string | undefined {
  const mention = side === "literal" ? undefined : mentionOf(registry, key);
  if (mention !== undefined) return `${mention} mentions it, and may use it`;
  const page = side === "set" ? undefined : documentOf(registry, key);
  return page === undefined ? undefined : `${page} documents it`;
}

/** Of two orphans that are each other's twin, the one with no declaration is wrong, else the setter. */
function faultOfTwin(registry: Registry, { orphan, twin }: Pair, side: Side): string | undefined {
  const isTwins =
    side === "read"
      ? sideOf(twin) === "set" && verdictOn(registry, twin.key).drift?.twin === orphan.key
      : side === "set" && orphan.declarations.length > 0 && sideOf(twin) === "read";
  return isTwins ? "that name is the one at fault" : undefined;
}
