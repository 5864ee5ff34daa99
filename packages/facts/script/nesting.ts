// The parser is native and recursive: too deep a tree ends the process, and cannot be caught.
export const MAX_NESTING = 1000;
/** A link of a chain such as `a + b + c` takes far less stack than a bracket. */
const LINKS_PER_LEVEL = 5;

// Strings and comments come first, so that what is in them is passed over.
const TOKEN =
  /"(?:[^"\\\n]|\\.){0,4000}"|'(?:[^'\\\n]|\\.){0,4000}'|\/\/.*|\/\*[^]*?(?:\*\/|$)|<\/|\/>|[\w$)\]}]\s*\n(?=\s*[\w$])|\b(?:else|new|await|typeof|void|yield|keyof|as)\b|[-+*/%&|^!~?<=.,;()[\]{}`]/g;
const ANY_LINK = /[-+*/%&|^!~?<=.([{`]|\b(?:else|new|await|typeof|void|yield|keyof|as)\b/g;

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
    } else if (token === "</" || token === "/>") depth = Math.max(base, depth - 2);
    else if (token.length === 1 || /^[a-z]+$/.test(token)) depth++;
    if (token === "," || token === ";" || token.endsWith("\n")) depth = base;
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
