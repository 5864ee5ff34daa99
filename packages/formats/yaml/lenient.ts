// The standard wants the later lines of a `[list]` or a "string" indented beyond their key. The
// parsers in Docker, Kubernetes and CI services do not, so working files break that rule.

const OPENER = /(?<=(?::|^[ \t]*-)[ \t]+(?:[&!]\S+[ \t]+)?)["'[{]/gm;
const TOKEN = /(?<!\w)(?:"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*')|(?<=\s)#.*|[[\]{}]/g;
const LOOK_BACK = 20;

/** Puts the value that spans the line of `errorAt` on one line, keeping every offset. */
export function joinValueAt(text: string, errorAt: number): string | undefined {
  const openers = [...text.slice(0, errorAt).matchAll(OPENER)].slice(-LOOK_BACK);
  const lineStart = text.lastIndexOf("\n", errorAt - 1);
  for (const { index: start } of openers) {
    const end = endOfValue(text, start);
    const value = text.slice(start, end);
    if (end === undefined || end <= lineStart || !value.includes("\n")) continue;
    const joined = value
      .replace(TOKEN, (token) => (token.startsWith("#") ? " ".repeat(token.length) : token))
      .replace(/[\r\n]/g, " ");
    return text.slice(0, start) + joined + text.slice(end);
  }
  return undefined;
}

function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(TOKEN)) {
    // An unclosed quote is no token.
    if (depth === 0 && index > 0) return undefined;
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
    if (depth === 0) return start + index + token.length;
  }
  return undefined;
}
