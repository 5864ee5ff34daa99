// Questions about text that no parser reads: prose, and what the configuration asks to be searched for.
import { memberAt } from "#config/tree";
import type { Place } from "#sources/facts";
import { escapeRegExp } from "#support/globs";
import { parseTree } from "#support/jsonc";
import { lazy } from "#support/lazy";
import { Lines } from "#support/lines";
import type { Offsets } from "#support/offsets";
import { namesKey } from "#tools/environment";
import { linesOf, textOf } from "#tools/texts";
import type { Registry } from "./registry.js";

/** A careless pattern can run on into a value, so only the start of a match is shown. */
const SHOWN = /^(?:[^\r\n=]|(?<=%)=){0,60}/;

/** Where a file holds a text, with either kind of line end. */
export function placesOfText(registry: Registry, file: string, text: string): Place[] {
  return search(registry, file, escapeRegExp(text).replace(/\r?\n/g, "\\r?\\n"));
}

/** What a user's pattern matches, each with as much of it as is safe to show. */
export function tokensIn(
  registry: Registry,
  file: string,
  pattern: string,
): (Place & { shown: string })[] {
  return search(registry, file, pattern).map(({ match, ...place }) => {
    const shown = SHOWN.exec(match)?.[0] ?? "";
    return { ...place, shown: shown === match ? shown : `${shown}…` };
  });
}

/** Where one of `keys` stands alone in quotes, in a language that has no reader. */
export function quotedKeysIn(
  registry: Registry,
  file: string,
  keys: ReadonlySet<string>,
): (Place & { key: string })[] {
  return search(registry, file, `(?<=["'])\\w+(?=["'])`).flatMap(({ match, ...place }) =>
    keys.has(match) ? { ...place, key: match } : [],
  );
}

/** Where a page names a key on a line that it had in `base` too, and that does not name `newKey`. */
export function oldMentionsIn(
  registry: Registry,
  base: Registry,
  file: string,
  key: string,
  newKey?: string,
): Place[] {
  const lines = linesOf(registry, file);
  const before = textOf(base, file);
  return search(registry, file, `(?<!\\w)${escapeRegExp(key)}(?!\\w)`).flatMap(
    ({ start, end, line }) => {
      const text = lines.textOf(line).trim();
      const isOld = before.includes(text) && (newKey === undefined || !namesKey(text, newKey));
      return isOld ? { file, start, end, line } : [];
    },
  );
}

export function firstLineOf(registry: Registry, file: string): Offsets {
  return { start: 0, end: linesOf(registry, file).textOf(1).length };
}

/** Where the configuration names a setting. */
export function offsetsOfSetting(registry: Registry, path: readonly string[]): Offsets {
  const root = parseTree(textOf(registry, registry.config.file ?? ""));
  const { offset = 0, length = 0 } = memberAt(root, path)?.key ?? {};
  return { start: offset, end: offset + length };
}

function search(registry: Registry, file: string, pattern: string): (Place & { match: string })[] {
  // A whole backend may be searched, so its texts are not kept.
  const text = registry.text(file) ?? "";
  const lines = lazy(() => new Lines(text));
  return [...text.matchAll(new RegExp(pattern, "gm"))]
    .filter(([match]) => match !== "")
    .map(({ index, 0: match }) => ({ file, match, ...lines().span(index, index + match.length) }));
}
