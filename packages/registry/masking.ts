// A line that is shown to people may hold a value anywhere, so only what is known to be none stays.
import { isKeyShaped } from "#facts/words";
import type { Lines } from "#support/lines";
import { keysOf } from "./keys.js";
import type { Registry } from "./types.js";

const MASK = "…";
/** Strings, to the end of the line if they are not closed; comments; regular expressions; numbers. */
const SCRIPT_DATA =
  /(["'`])(?:(?!\1)[^\\]|\\.)*(?:\1|\\?$)|\/\/.*|\/\*.*?(?:\*\/|$)|(?<=[=(,:]\s*)\/(?:[^/\\]|\\.)+\/|(?<![\w$])\d[\w.]*/g;
const HARMLESS_START = /^[\s#"'{[,-]*(?:(?:export|ENV|name:|key:|Environment=)\s*["']?)?$/;

/** One line, masked, in three parts: before a range of its columns, the range, and after it. */
export function maskedLine(
  registry: Registry,
  file: string,
  lines: Lines,
  line: number,
  [start, end]: [number, number],
): [string, string, string] {
  const text = lines.textOf(line);
  const parts: [string, string, string] = [
    text.slice(0, start),
    text.slice(start, end),
    text.slice(end),
  ];
  if (file === registry.config.file) return parts;
  if (!registry.hasMark(file, "script")) return maskedData(parts);

  const hidden = new Set<number>();
  for (const { 0: data, 1: quote, index } of text.matchAll(SCRIPT_DATA)) {
    const inner = quote
      ? {
          from: index + 1,
          to: index + data.length - Number(data.length > 1 && data.endsWith(quote)),
        }
      : { from: index, to: index + data.length };
    const content = text.slice(inner.from, inner.to);
    const isReported = inner.from <= start && end <= inner.to + 1 && end - start >= content.length;
    if (isReported || (isKeyShaped(content) && keysOf(registry).has(content))) continue;
    for (let column = inner.from; column < inner.to; column++) hidden.add(column);
  }
  const shown = (from: number, to: number): string =>
    text.slice(from, to).replace(/[^]/g, (char, offset: number) => {
      if (!hidden.has(from + offset)) return char;
      return hidden.has(from + offset - 1) ? "" : MASK;
    });
  return [shown(0, start), shown(start, end), shown(end, text.length)];
}

/** In a deployment file nearly all that is not a key is a value. */
function maskedData([before, marked, after]: [string, string, string]): [string, string, string] {
  const punctuation = /^["']?[ \t]*[:=]?[ \t]*/.exec(after)?.[0] ?? "";
  const rest = after.slice(punctuation.length).trim();
  return [
    HARMLESS_START.test(before) ? before : `${MASK} `,
    marked.replace(/(?<==)[^]+/, MASK),
    punctuation + (rest === "" ? "" : MASK),
  ];
}
