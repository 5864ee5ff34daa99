/** Lines and columns start at 1; columns count UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

/** For a text that an editor or ESLint has decoded. Ours never has a byte-order mark. */
export function stripBom(text: string): string {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

/** Converts between offsets and positions in one text. */
export class Lines {
  readonly #starts = [0];

  constructor(readonly text: string) {
    for (const { index, 0: lineBreak } of text.matchAll(/\r\n?|\n/g)) {
      this.#starts.push(index + lineBreak.length);
    }
  }

  get count(): number {
    return this.#starts.length;
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.#starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((this.#starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, column: offset - this.startOf(line) + 1 };
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  /** A line's text without its line break. */
  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1)).replace(/\r?\n?$/, "");
  }

  span(start: number, end: number): { start: number; end: number; line: number } {
    return { start, end, line: this.lineAt(start) };
  }
}
