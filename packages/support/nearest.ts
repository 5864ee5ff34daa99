import type damerauLevenshtein from "damerau-levenshtein";
import { lazyModule } from "./lazy.js";

const compare = lazyModule<typeof damerauLevenshtein>("damerau-levenshtein");

/** How many letters must be added, dropped, changed or swapped to make one text the other. */
export function editDistance(a: string, b: string): number {
  return compare()(a, b).steps;
}

/** The candidate that a misspelt name most likely means, if any is close. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(name.length / 2)) + 1;
  for (const candidate of candidates) {
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}
