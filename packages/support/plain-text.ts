// Controls (which start every escape sequence), line separators, bidi controls, lone surrogates.
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}]/gu;
/** GitHub's `::name::` at a line's start; its `##[name]`, Azure's and TeamCity's anywhere. */
const LOG_COMMAND = /:(?<=^[^\S\r\n]*:)(?=:)|#(?<=##)(?=(?:vso|teamcity)?\[)/gm;
const NAMED: Partial<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": " " };

/** Makes a repository's text safe to print on one line of a terminal. */
export function forTerminal(text: string): string {
  return text.replace(UNSAFE, escaped);
}

/** Keeps a CI service from taking any of an output for a command. JSON keeps its meaning. */
export function forLog(output: string): string {
  return output.replace(LOG_COMMAND, escaped);
}

function escaped(character: string): string {
  return NAMED[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Makes a repository's text stay text in Markdown, table cells included. */
export function forMarkdown(text: string): string {
  return (
    forTerminal(text.replace(/\s*[\r\n]\s*/g, " "))
      .trim()
      // An underscore between letters or digits never starts emphasis, and keys are full of them.
      .replace(/[\\`*[\]<>&|~$]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])/g, "\\$&")
      // What would start a block, and what would turn into a link with no brackets at all.
      .replace(/^[#+=-]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=\bwww)\./gi, "\\$&")
  );
}

/** A repository's text as a Markdown code span. In a table, a pipe needs escaping even there. */
export function asMarkdownCode(text: string, { inTable = false } = {}): string {
  const content = forTerminal(text);
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  const padding = /^[` ]|[` ]$|^$/.test(content) ? " " : "";
  return fence + padding + (inTable ? content.replaceAll("|", "\\|") : content) + padding + fence;
}
