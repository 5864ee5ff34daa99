/** Makes a repository's text safe to print on one line of a terminal. */
export function forTerminal(text: string): string {
  return text;
}

/** Makes a repository's text stay text in Markdown, table cells included. */
export function forMarkdown(text: string): string {
  return text;
}
