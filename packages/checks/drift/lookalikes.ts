// Finds the keys that may resemble a name without comparing it with all of them.
import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { append, compareText } from "#support/collections";
import { distanceOf, type Resemblance, resemblanceOf } from "./resemblance.js";

export interface Lookalike {
  twin: string;
  resemblance: Resemblance;
}
import { wordsOf } from "#sources/key-words";

/** So many keys that differ in one word are a family of settings, not slips of each other. */
const MAX_FAMILY = 200;
/** Starts a signature that only a typo or a plural needs, which keeps a name's length near. */
const ONE_END = "~";
const MAX_SLIP_LENGTH = 3;

class Lookalikes {
  readonly #bySignature = new Map<string, string[]>();
  readonly #known = new Set<string>();

  add(key: string): void {
    if (this.#known.has(key)) return;
    this.#known.add(key);
    for (const signature of signaturesOf(key)) append(this.#bySignature, signature, key);
  }

  of(name: string): Set<string> {
    const found = new Set<string>();
    for (const signature of signaturesOf(name)) {
      const keys = this.#bySignature.get(signature) ?? [];
      if (keys.length > MAX_FAMILY) continue;
      const limit = signature.startsWith(ONE_END) ? MAX_SLIP_LENGTH : Infinity;
      for (const key of keys) if (Math.abs(key.length - name.length) <= limit) found.add(key);
    }
    return found;
  }
}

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
  const found = registry.saved.memo(indexSaved).of(name);
  for (const key of registry.memo(indexUnsaved).of(name)) found.add(key);
  return [...found]
    .flatMap((twin) => {
      const resemblance = twin !== name && keys.has(twin) && resemblanceOf(name, twin);
      return resemblance
        ? { twin, resemblance, distance: distanceOf(resemblance, name, twin) }
        : [];
    })
    .sort((a, b) => a.distance - b.distance || compareText(a.twin, b.twin));
}

function indexSaved(saved: Registry): Lookalikes {
  const index = new Lookalikes();
  for (const key of keysOf(saved).keys) index.add(key);
  return index;
}

/** Only what an edit adds is indexed again. */
function indexUnsaved(registry: Registry): Lookalikes {
  const saved = keysOf(registry.saved);
  const index = new Lookalikes();
  for (const key of keysOf(registry).keys) if (!saved.has(key)) index.add(key);
  return index;
}
