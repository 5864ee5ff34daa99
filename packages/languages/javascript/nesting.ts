// The parser is native and recursive: too deep a tree ends the process, and cannot be caught.
export const MAX_NESTING = 1000;
/** A link of a chain such as `a + b + c` takes far less stack than a bracket. */
const LINKS_PER_LEVEL = 5;

const LINK =
  /[-+*/%&|^!~?<=.`]|\b(?:if|for|while|do|else|new|await|typeof|void|yield|keyof|as)\b|:(?=\s*[\w$]+\s*:)/;
const ANY_LINK = new RegExp(`${LINK.source}|[([{]`, "g");
const TOKEN = new RegExp(
  [
    // Strings and comments come first, so that what is in them is passed over.
    /"(?:[^"\\\n]|\\.){0,4000}"|'(?:[^'\\\n]|\\.){0,4000}'|\/\/.*|\/\*[^]*?(?:\*\/|$)/,
    /<\/|\/>|[()[\]{}]/,
    // The end of a statement or an element, unless the same statement goes on.
    /,|;(?!\s*else\b)|(?<=[\w$\]}])[ \t\r]*\n(?=\s*[\w$])(?!\s*else\b)/,
    /(?<=\))[ \t\r]*\n(?=\s*[\w$])(?!\s*(?:if|for|while|else)\b)/,
    LINK,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Estimates the depth of the syntax tree from brackets and from chains of operators. */
export function nestsTooDeeply(code: string): boolean {
  if (!mayNestDeeply(code)) return false;
  const limit = MAX_NESTING * LINKS_PER_LEVEL;
  const outer: number[] = [];
  let base = 0;
  let depth = 0;
  for (const { 0: token } of code.matchAll(TOKEN)) {
    const first = token.charAt(0);
    if ("([{".includes(first)) {
      outer.push(base, depth + 1);
      base = depth += LINKS_PER_LEVEL;
    } else if (")]}".includes(first)) {
      depth = outer.pop() ?? 0;
      base = outer.pop() ?? 0;
    } else if (token === "</" || token === "/>") depth = Math.max(base, depth - 3);
    else if (token === "<") depth += 2;
    else if (token === "," || token === ";" || (token.endsWith("\n") && first !== "/"))
      depth = base;
    else if (token.length === 1 || /^[a-z]+$/.test(token)) depth++;
    if (depth > limit) return true;
  }
  return false;
}

/** Most files are let through on a count that is far quicker than the estimate. */
function mayNestDeeply(code: string): boolean {
  if (code.length < MAX_NESTING) return false;
  let brackets = 0;
  let sinceSeparator = 0;
  for (let index = 0; index < code.length; index++) {
    const char = code.charCodeAt(index);
    if (char === 0x28 || char === 0x5b || char === 0x7b) brackets++;
    else if (char === 0x29 || char === 0x5d || char === 0x7d) brackets = Math.max(0, brackets - 1);
    sinceSeparator = char === 0x3b || char === 0x2c ? 0 : sinceSeparator + 1;
    if (brackets > MAX_NESTING / 10 || sinceSeparator > MAX_NESTING * 4) return true;
  }
  return code.length > 100_000 && (code.match(ANY_LINK)?.length ?? 0) > MAX_NESTING;
}
