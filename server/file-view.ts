import type { Position, Range } from "vscode-languageserver/node";
import { difference, type Edit } from "#support/edits";
import { Lines, stripBom } from "#support/lines";
import type { Offsets } from "#support/offsets";

/** An open file as the editor holds it. */
export interface OpenFile {
  uri: string;
  version: number;
  /** As sent, so perhaps with a byte-order mark. */
  text: string;
}

/**
 * Converts between the registry's offsets and the editor's positions in one file. While the file
 * is half typed the registry holds an older text, and offsets are carried across the difference.
 */
export class FileView {
  readonly lines: Lines;
  /** Null for a file that is not open. */
  readonly version: number | null;
  readonly #mark: number;
  readonly #typed: Edit | undefined;

  constructor(
    readonly file: string,
    readonly uri: string,
    open: OpenFile | undefined,
    analysed: Lines,
  ) {
    const shown = open?.text ?? analysed.text;
    const text = stripBom(shown);
    this.version = open?.version ?? null;
    this.lines = text === analysed.text ? analysed : new Lines(text);
    this.#mark = shown.length - text.length;
    this.#typed = text === analysed.text ? undefined : difference(analysed.text, text);
  }

  get text(): string {
    return this.lines.text;
  }

  /** Whether the registry's offsets are those of the text that the user sees. */
  get isCurrent(): boolean {
    return this.#typed === undefined;
  }

  /** Where a span of the registry is now. Undefined if it has been typed over. */
  find({ start, end }: Offsets): Range | undefined {
    const typed = this.#typed;
    if (!typed || end <= typed.start) return this.range({ start, end });
    if (start < typed.end) return undefined;
    const shift = typed.text.length - (typed.end - typed.start);
    return this.range({ start: start + shift, end: end + shift });
  }

  /** The registry's offset for a position. Undefined inside what has been typed since. */
  analysedOffset(position: Position): number | undefined {
    const offset = this.offset(position);
    const typed = this.#typed;
    if (!typed || offset <= typed.start) return offset;
    const past = offset - typed.start - typed.text.length;
    return past < 0 ? undefined : typed.end + past;
  }

  /** For offsets into `text`. */
  range({ start, end }: Offsets): Range {
    return { start: this.#position(start), end: this.#position(end) };
  }

  offset({ line, character }: Position): number {
    const column = Math.max(0, character - (line === 0 ? this.#mark : 0));
    return this.lines.startOf(line + 1) + Math.min(column, this.lines.textOf(line + 1).length);
  }

  #position(offset: number): Position {
    const { line, column } = this.lines.positionAt(offset);
    return { line: line - 1, character: column - 1 + (line === 1 ? this.#mark : 0) };
  }
}
