import { stripVTControlCharacters } from "node:util";

/** Formats and systems differ in what they do to line breaks, colour codes and accents. */
export function plainLine(text: string): string {
  return stripVTControlCharacters(text).normalize().replace(/\s+/g, " ").trim();
}
