// The blunt rule of `"match": "token-run"`: a string that shares two consecutive words with a constant.
import { isStandalone, wholeStrings } from "#languages/javascript/literals";
import { isEnvValue } from "#languages/javascript/read";
import { stringOf } from "#languages/javascript/syntax";
import { type Constant, keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { append } from "#support/collections";
import type { Offsets } from "#support/offsets";
import { wordsOf } from "./resemblance.js";

export interface TokenRun extends Offsets {
  /** What may be shown of the string: the word that holds the run. */
  text: string;
  constant: Constant;
}

export function tokenRunsIn(registry: Registry, file: string): TokenRun[] {
  if (registry.config.keys.match !== "token-run" || !registry.hasMark(file, "script")) return [];
  const byPair = registry.memo(constantsByPair);
  const mayHold = registry
    .text(file)
    ?.match(/[^\W_]+(?:_+[^\W_]+)+/g)
    ?.some((word) => pairsOf(word).some((pair) => byPair.has(pair)));
  const tree = mayHold ? registry.tree(file) : undefined;
  if (!tree) return [];
  const keys = keysOf(registry);
  return wholeStrings(tree).flatMap((node) => {
    const text = stringOf(node) ?? "";
    if (keys.constantsOf(text).length > 0) return [];
    const constant = pairsOf(text)
      .flatMap((pair) => byPair.get(pair) ?? [])
      .find((each) => each.file !== file);
    if (!constant || !isStandalone(node)) return [];
    const isShown = /^\w+$/.test(text) && !isEnvValue(tree, node);
    return [
      { start: node.start + 1, end: node.end - 1, text: isShown ? text : "This string", constant },
    ];
  });
}

function constantsByPair(registry: Registry): Map<string, Constant[]> {
  const byPair = new Map<string, Constant[]>();
  for (const constant of keysOf(registry).constants) {
    for (const pair of pairsOf(constant.key)) append(byPair, pair, constant);
  }
  return byPair;
}

function pairsOf(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(1).map((word, index) => `${words[index] ?? ""}_${word}`);
}
