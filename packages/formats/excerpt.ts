import { remember } from "#support/collections";
import type { Offsets } from "#support/offsets";

/** Text as it is meant, and the range that spells it, with whatever quotes and escapes. */
export interface Piece extends Offsets {
  value: string;
}

/**
 * Decoded text that remembers where it came from, so that a name found in a shell word, in a YAML
 * scalar, in a file still has its exact place.
 */
export class Excerpt {
  readonly #origin: { outer: Excerpt; start: number; raw: string } | undefined;
  #places: Map<string, Map<number, number | undefined>> | undefined;

  constructor(
    readonly value: string,
    origin?: { outer: Excerpt; start: number; raw: string },
  ) {
    this.#origin = origin;
  }

  part({ value, start, end }: Piece): Excerpt {
    return new Excerpt(value, { outer: this, start, raw: this.value.slice(start, end) });
  }

  slice(start: number, end = this.value.length): Excerpt {
    return this.part({ value: this.value.slice(start, end), start, end });
  }

  /** The same text with some of it rewritten. No name may be added or removed. */
  rewrite(pattern: RegExp, replace: (match: string) => string): Excerpt {
    const value = this.value.replace(pattern, replace);
    return this.part({ value, start: 0, end: this.value.length });
  }

  /** The same text with spaces in place of what matches. */
  blank(pattern: RegExp): Excerpt {
    const value = this.value.replace(pattern, (match) => " ".repeat(match.length));
    return new Excerpt(value, { outer: this, start: 0, raw: value });
  }

  /** The offset in the file of the `name` that stands at `offset` here. */
  locate(name: string, offset: number): number {
    if (!this.#origin) return offset;
    const { outer, start, raw } = this.#origin;
    if (raw === this.value) return outer.locate(name, start + offset);
    // Decoding leaves names alone, so the nth here is the nth there.
    this.#places ??= new Map();
    const places = remember(this.#places, name, () => {
      const written = occurrences(raw, name);
      return new Map(occurrences(this.value, name).map((at, nth) => [at, written[nth]]));
    });
    return outer.locate(name, start + (places.get(offset) ?? 0));
  }
}

function occurrences(text: string, name: string): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + 1))
    found.push(at);
  return found;
}
