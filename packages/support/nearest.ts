import type * as Levenshtein from "fastest-levenshtein";
import { lazyModule } from "./lazy.js";

const levenshtein = lazyModule<typeof Levenshtein>("fastest-levenshtein");

/** The candidate that a misspelt name most likely means, if any is close. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(name.length / 2)) + 1;
  for (const candidate of candidates) {
    const distance = levenshtein().distance(name.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}
