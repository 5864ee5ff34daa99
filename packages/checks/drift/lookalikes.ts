// Finds the keys that may resemble a name without comparing it with all of them.
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { wordsOf } from "#sources/key-words";
import { append, compareText } from "#support/collections";
import {
  differInANumber,
  isSlip,
  type Numbered,
  numbered,
  type Resemblance,
  resemblanceOf,
} from "./resemblance.js";

export interface Lookalike {
  twin: string;
  resemblance: Resemblance;
}

/** So many keys that differ in one word are a family of settings, not slips of each other. */
const MAX_FAMILY = 200;
/** Starts a signature that only a typo or a plural needs, which keeps a name's length near. */
const ONE_END = "~";
const MAX_SLIP_LENGTH = 3;

/** Two names that resemble each other share one of these. */
function signaturesOf(name: string): string[] {
  const words = wordsOf(name);
  const joined = words.join("");
  const signatures = [joined, words.toSorted().join("")];
  for (let start = 0, offset = 0; start < words.length; offset += words[start++]?.length ?? 0) {
    const one = words[start]?.length ?? 0;
    const dropped = start + 1 < words.length ? [one, one + (words[start + 1]?.length ?? 0)] : [one];
    for (const length of dropped) {
      if (length < joined.length)
        signatures.push(joined.slice(0, offset) + joined.slice(offset + length));
    }
  }
  // A typo leaves one end of a short name whole.
  if (words.length <= 2)
    signatures.push(`${ONE_END}${joined.slice(0, 3)}-`, `${ONE_END}-${joined.slice(-3)}`);
  return signatures;
}

/** The project's keys that resemble a name, closest first. */
export function lookalikesOf(registry: Registry, name: string): readonly Lookalike[] {
  return registry.memo(findLookalikes, name);
}

function findLookalikes(registry: Registry, name: string): Lookalike[] {
  const keys = keysOf(registry);
  const known = registry === registry.saved ? [] : lookalikesOf(registry.saved, name);
  const gap = (twin: string): number => Math.abs(twin.length - name.length);
  return [...known.filter(({ twin }) => keys.has(twin)), ...amongNewKeys(registry, name)].sort(
    (a, b) =>
      rankOf(a.resemblance) - rankOf(b.resemblance) ||
      gap(a.twin) - gap(b.twin) ||
      compareText(a.twin, b.twin),
  );
}

function amongNewKeys(registry: Registry, name: string): Lookalike[] {
  const index = registry.memo(indexNewKeys);
  if (index.size === 0) return [];
  const own = numbered(name);
  const near = new Set<string>();
  for (const signature of signaturesOf(name)) {
    const limit = signature.startsWith(ONE_END) ? MAX_SLIP_LENGTH : Infinity;
    const sharing = index.get(signature) ?? [];
    for (const other of sharing.length > MAX_FAMILY ? [] : sharing)
      if (Math.abs(other.name.length - name.length) <= limit && !differInANumber(own, other))
        near.add(other.name);
  }
  return [...near].flatMap((twin) => {
    const resemblance = twin !== name && resemblanceOf(name, twin);
    return resemblance ? { twin, resemblance } : [];
  });
}

/** Keys by signature. Over unsaved text, only those that an edit has added. */
function indexNewKeys(registry: Registry): Map<string, Numbered[]> {
  const index = new Map<string, Numbered[]>();
  for (const key of keysOf(registry).keys) {
    if (registry !== registry.saved && keysOf(registry.saved).has(key)) continue;
    const entry = numbered(key);
    for (const signature of signaturesOf(key)) append(index, signature, entry);
  }
  return index;
}

/** A slip is closest, then a word added or dropped, then one swapped. */
function rankOf(resemblance: Resemblance): number {
  return isSlip(resemblance) ? 0 : 1 + Math.min(resemblance.own.length, resemblance.other.length);
}
