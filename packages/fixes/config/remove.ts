import { commaAfter, endOf } from "#config/tree";
import { applyEdits, difference, type Edit } from "#support/edits";
import { jsonc, parseTree } from "#support/jsonc";
import { lineStart, startsLine } from "#support/layout";

/**
 * Deletes exception entries, each given by an offset in its name. The comments round them stay,
 * and a file that was strict JSON still is.
 */
export function removeEntries(text: string, entries: readonly { start: number }[]): Edit[] {
  // From the last to the first, so that the offsets still to come stay true.
  const starts = entries.map(({ start }) => start).sort((a, b) => b - a);
  const result = starts.reduce(withoutEntry, text);

  return result === text ? [] : [difference(text, result)];
}

function withoutEntry(text: string, offset: number): string {
  const root = parseTree(text);
  const property = root && jsonc().findNodeAtOffset(root, offset)?.parent;
  if (property?.type !== "property") return text;

  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  if (comma === undefined) return cut(text, property.offset, endOf(property));
  if (comma > property.offset) {
    return cut(cut(text, comma, comma + 1, false), property.offset, endOf(property));
  }
  return cut(cut(text, property.offset, endOf(property)), comma, comma + 1, false);
}

/** Removes a span; if `tidy`, with the spaces or the line that it would leave behind. */
function cut(text: string, start: number, end: number, tidy = true): string {
  if (tidy) {
    const [gap = "", lineBreak] = /^[\t ]*(\r\n?|\n)?/.exec(text.slice(end)) ?? [];
    if (lineBreak === undefined) end += gap.length;
    else if (startsLine(text, start)) [start, end] = [lineStart(text, start), end + gap.length];
    else start = text.slice(0, start).trimEnd().length;
  }
  return applyEdits(text, [{ start, end, text: "" }]);
}
