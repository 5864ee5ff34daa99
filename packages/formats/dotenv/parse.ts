import { isKeyShaped, isKeyWord } from "#sources/key-names";

export interface DotenvEntry {
  key: string;
  start: number;
  /** As written, without quotes. It must stay in memory. */
  value: string;
  valueStart: number;
  quote: string;
  /** `# KEY=`, which documents the key. */
  commented: boolean;
}

const HEAD =
  /([^\S\r\n]*(#[# \t]*)?(?:export[ \t]+)?)([A-Za-z_][\w.-]*)([^\S\r\n]*=|:(?=\s|$))?[^\S\r\n]*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const AFTER_QUOTE = /[ \t]*;?[ \t]*(?:#[^\r\n]*)?(?=[\r\n]|$)/y;

/** Reads what the `dotenv` package, Compose and systemd accept; like them, it skips other lines. */
export function parseDotenv(text: string): DotenvEntry[] {
  const entries: DotenvEntry[] = [];
  let inPem = false;
  for (let at = 0; at < text.length; at++) {
    const line = matchAt(REST_OF_LINE, text, at)?.[0] ?? "";
    // The last line of an unquoted key may look like `Abc=`.
    inPem &&= /^[#\s]*[A-Za-z0-9+/]*=*\s*$/.test(line);
    const entry: DotenvEntry | undefined = inPem ? undefined : entryAt(text, at);
    if (entry) entries.push(entry);
    const end = entry ? entry.valueStart + entry.value.length : at;
    inPem ||= /-----BEGIN [A-Z ]+-----\s*$/.test(line) && !entry?.quote;
    at = end + (matchAt(REST_OF_LINE, text, end)?.[0].length ?? 0);
  }
  return entries;
}

function entryAt(text: string, at: number): DotenvEntry | undefined {
  const [head, lead = "", hash, key = "", operator] = matchAt(HEAD, text, at) ?? [];
  if (head === undefined) return undefined;
  const valueStart = at + head.length;
  const rest = matchAt(REST_OF_LINE, text, valueStart)?.[0] ?? "";
  const commented = hash !== undefined;
  if (commented && !looksLikeExample(key, operator, rest)) return undefined;
  // A name alone takes its value from the host.
  if (operator === undefined && !(isKeyWord(key) && /^(?:#|$)/.test(rest))) return undefined;

  const entry = { key, start: at + lead.length, commented };
  const quote = /^["'`]/.exec(rest)?.[0];
  const close = quote
    ? closingQuote(commented ? text.slice(0, valueStart + rest.length) : text, valueStart)
    : -1;
  if (quote && close >= 0) {
    return {
      ...entry,
      quote,
      value: text.slice(valueStart + 1, close),
      valueStart: valueStart + 1,
    };
  }
  const comment = rest.search(/(?:^|\s)#/);
  const value = (comment < 0 ? rest : rest.slice(0, comment)).trimEnd();
  return { ...entry, quote: "", value, valueStart };
}

/** Tells `# API_URL=x` from prose such as `# Note: x` or `# a = b`. */
function looksLikeExample(key: string, operator: string | undefined, rest: string): boolean {
  if (!operator?.endsWith("=") || rest.startsWith("=")) return false;
  return operator === "=" ? isKeyShaped(key) : isKeyWord(key);
}

/** A quote that is followed by more text on its line closes nothing. */
function closingQuote(text: string, open: number): number {
  const quote = text.charAt(open);
  for (let at = text.indexOf(quote, open + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return matchAt(AFTER_QUOTE, text, at + 1) ? at : -1;
  }
  return -1;
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at;
  return sticky.exec(text);
}
