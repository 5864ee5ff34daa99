import type { KeySummary } from "#model/keys/summary";
import type { KeyPlace } from "#sources/facts";
import { asMarkdownCode, forMarkdown, forTerminal } from "#support/plain-text";
import type { Colours } from "../output/colours.js";

const HEAD = ["Key", "Need", "Default", "Read by", "Supplied by"];
const GAP = "  ";
/** However narrow the terminal, a shorter path would say nothing. */
const MIN_PATH_WIDTH = 18;
/** In Markdown. Beyond these, every new user of a key would change the page. */
const FILES_LISTED = 3;

export function keysAsText(
  summaries: readonly KeySummary[],
  width: number,
  colours: Colours,
): string[] {
  const rows = summaries.map((summary) =>
    [
      summary.key,
      summary.need,
      summary.default ?? (summary.hasDefault ? "yes" : "-"),
      firstOf(filesOf(summary.readers)) ?? (summary.fields.length > 0 ? "schema only" : "-"),
      firstOf(summary.services) ??
        firstOf(filesOf(summary.suppliers)) ??
        (summary.listings.length > 0 ? "only listed" : "-"),
    ].map(forTerminal),
  );
  const table = [HEAD, ...rows];
  const [key = 0, need = 0, given = 0, read = 0, supplied = 0] = HEAD.map((_, column) =>
    widthOf(table.map((cells) => cells[column] ?? "")),
  );
  const room = width - key - need - given - 4 * GAP.length;
  const readRoom = Math.max(
    MIN_PATH_WIDTH,
    Math.min(read, Math.max(room - supplied, Math.floor(room / 2))),
  );
  const widths = [key, need, given, readRoom, Math.max(MIN_PATH_WIDTH, room - readRoom)];
  return table.map((cells, index) => {
    const fitted = cells.map((cell, column) => {
      const room = widths[column] ?? 0;
      // Keys are never cut, since they are what is searched for.
      return column > 2 && cell.length > room ? `…${cell.slice(1 - room)}` : cell.padEnd(room);
    });
    const line = fitted.join(GAP).trimEnd();
    return index === 0 ? colours.bold(line) : line;
  });
}

/** A few very long cells stick out of their column rather than widen it for all. */
function widthOf(cells: readonly string[]): number {
  const lengths = cells.map(({ length }) => length).sort((a, b) => a - b);
  return Math.max(cells[0]?.length ?? 0, lengths[Math.floor(lengths.length * 0.97)] ?? 0);
}

function firstOf([first, ...others]: readonly string[]): string | undefined {
  return others.length > 0 ? `${first ?? ""} +${others.length}` : first;
}

/** It has no line numbers and no counts, so it changes only when the configuration does. */
export function keysAsMarkdown(summaries: readonly KeySummary[], service?: string): string[] {
  const code = (text: string): string => asMarkdownCode(text, { inTable: true });
  const listed = (places: readonly KeyPlace[]): string => {
    const files = filesOf(places);
    const more = files.length > FILES_LISTED ? " and others" : "";
    return files.slice(0, FILES_LISTED).map(code).join(", ") + more;
  };
  const rows = summaries.map(
    ({ key, need, hasDefault, default: shown, readers, fields, suppliers, services }) => [
      code(key),
      need,
      shown === undefined ? (hasDefault ? "yes" : "") : code(shown),
      listed([...fields, ...readers]),
      [listed(suppliers), services.map(forMarkdown).join(", ")].filter(Boolean).join(" to "),
    ],
  );
  return [
    `# Configuration${service === undefined ? "" : ` of ${forMarkdown(service)}`}`,
    "",
    "Made by `livegate keys --format markdown`. The program does not start without a **needed** key.",
    "Some code takes an **expected** one with no fallback. No code was seen to take an **unread** one.",
    'A default is given as "yes" unless it is plainly no secret.',
    "",
    ...[HEAD, HEAD.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`),
  ];
}

function filesOf(places: readonly KeyPlace[]): string[] {
  return [...new Set(places.map(({ file }) => file))];
}
