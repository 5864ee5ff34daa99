// How a text is laid out, for edits that should fit in.

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start -= 1;
  return start;
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

/** The indent of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  return /^[\t ]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? "";
}

export function lineBreakOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

const STRING_OR_LAYOUT = /(["'])((?:\\.|(?!\1)[^\\\n])*)\1|,(?=\s*[)\]}])|[;\s]+/g;

/** Code without a formatter's choices: space, quotes, semicolons and trailing commas. */
export function withoutLayout(code: string): string {
  return code.replace(STRING_OR_LAYOUT, (_, quote?: string, text?: string) =>
    quote ? `"${text ?? ""}"` : "",
  );
}
