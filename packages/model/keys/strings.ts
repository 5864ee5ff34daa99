// A script's strings that are no env access. Asking parses the file.
import { isStandalone, wholeStrings } from "#languages/javascript/literals";
import { isOutcomeLabel } from "#languages/javascript/outcomes";
import { isEnvValue } from "#languages/javascript/read";
import { stringOf } from "#languages/javascript/syntax";
import type { Offsets } from "#support/offsets";
import type { Registry } from "../registry.js";

export interface BareString extends Offsets {
  text: string;
  /** It is given to, or compared with, an env variable, so it must not be shown. */
  isValue: boolean;
}

/** The strings that mean something alone and pass a test, which a file's words are put to first. */
export function stringsMatching(
  registry: Registry,
  file: string,
  matches: (text: string) => boolean,
): BareString[] {
  const words = registry.text(file)?.match(/[^\W_]+(?:_+[^\W_]+)+/g);
  const tree = words?.some(matches) ? registry.tree(file) : undefined;
  if (!tree) return [];
  return wholeStrings(tree).flatMap((node) => {
    const text = stringOf(node) ?? "";
    if (!matches(text) || !isStandalone(node)) return [];
    return { start: node.start + 1, end: node.end - 1, text, isValue: isEnvValue(tree, node) };
  });
}

/** Whether the string or the property name here is an enum's member, a status or an error code. */
export function namesOutcome(registry: Registry, file: string, { start, end }: Offsets): boolean {
  const tree = registry.tree(file);
  if (!tree) return false;
  return [...wholeStrings(tree), ...tree.nodes("Identifier")].some(
    (node) => node.start <= start && end <= node.end && isOutcomeLabel(node),
  );
}
