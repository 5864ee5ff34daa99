import type { KeyRole } from "#sources/facts";
import { isVariableName } from "#sources/key-names";
import { type Collector, defineFormat } from "./collector.js";

const COMMENT_OR_STRING =
  /#[^\r\n]*|"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\r\n]|\\[^])*"|'(?:[^'\\\r\n]|\\[^])*'/g;
/** A string, an f-string, the start of a concatenation, or a constant's name. */
const ARGUMENT = String.raw`\s*(?:key\s*=\s*)?(?:(?<f>f?)[rbu]?["'](?<text>[\w{}.()]+)["'](?<plus>\s*\+)?|(?<constant>[A-Za-z_]\w*)(?=\s*[\],)]))`;

export const python = defineFormat({
  name: "python",
  claims: (file, text) =>
    (file.endsWith(".py") || (text.startsWith("#!") && /^.*\bpython/.test(text))) &&
    /environ|(?:get|put|set|del)env|BaseSettings/.test(text),
  resembles: (file) => file.endsWith(".py"),
  collect(out) {
    const text = out.source.value;
    // Code that a comment or docstring quotes reads nothing.
    const code = text.replace(COMMENT_OR_STRING, (token) =>
      /^(?:#|"""|''')/.test(token) && !/\{[^}]*(?:environ|getenv)/.test(token)
        ? token.replace(/[^\r\n]/g, " ")
        : token,
    );
    const taken = new Set<number>();
    const constants = stringConstants(code);
    for (const { role, pattern } of accessPatterns(code)) {
      for (const match of code.matchAll(pattern)) {
        const { f, text: literal, plus, constant } = match.groups ?? {};
        const [start = 0] = match.indices?.groups?.text ?? [];
        if (taken.has(match.index)) continue;
        taken.add(match.index);
        const named =
          literal === undefined ? constants.get(constant ?? "") : { key: literal, start };
        if (!named) continue;
        if (plus || (f && named.key.includes("{"))) {
          if (role === "read") out.family(named.key.replace(/\{[^}]*\}/g, "*") + (plus ? "*" : ""));
        } else if (isVariableName(named.key)) {
          const site = out.site(role, named.key, out.source, named.start);
          if (match[0].includes(".setdefault(")) site.isDefault = true;
        }
      }
    }
    mentionSettings(out, code);
    mentionTheRest(out, text);
  },
});

/** In order: the first to match at a place decides its role. */
function accessPatterns(code: string): { role: KeyRole; pattern: RegExp }[] {
  const aliases = code.matchAll(
    /\b(\w+)\s*=\s*os\.environ(?:\.copy\(\))?[ \t]*\r?$|\benviron\s+as\s+(\w+)/gm,
  );
  const names = [
    "environb?",
    ...[...aliases].map(([, assigned, imported]) => assigned ?? imported),
  ];
  const environ = String.raw`\b(?:${names.join("|")})`;
  const patterns: [KeyRole, string][] = [
    ["set", String.raw`${environ}\[${ARGUMENT}\s*\]\s*=(?!=)`],
    ["set", String.raw`${environ}(?<=\bdel [\w.]+)\[${ARGUMENT}`],
    ["set", String.raw`(?:${environ}\.setdefault|\b(?:put|set|unset|del)env)\(${ARGUMENT}`],
    ["read", String.raw`(?:${environ}(?:\[|\.(?:get|pop)\()|\bgetenvb?\()${ARGUMENT}`],
    ["read", String.raw`["'](?<text>\w+)["']\s+(?:not\s+)?in\s+(?:os\.)?${environ}\b`],
  ];
  return patterns.map(([role, source]) => ({ role, pattern: new RegExp(source, "dg") }));
}

function stringConstants(code: string): Map<string, { key: string; start: number }> {
  const matches = code.matchAll(/^([A-Za-z_]\w*)(?:: *[\w[\].]+)? *= *["'](\w+)["'][ \t]*\r?$/dgm);
  return new Map(
    [...matches].map(({ 1: name = "", 2: key = "", indices }) => [
      name,
      { key, start: indices?.[2]?.[0] ?? 0 },
    ]),
  );
}

/** Pydantic reads a settings class's fields under their upper-case names. */
function mentionSettings(out: Collector, code: string): void {
  if (!code.includes("BaseSettings")) return;
  const prefixes = ["", ...(code.match(/(?<=env_prefix ?= ?["'])\w+/g) ?? [])];
  for (const [, field = ""] of code.matchAll(/^[ \t]+(\w+): *\S/gm)) {
    for (const prefix of prefixes) out.mention((prefix + field).toUpperCase());
  }
}

/** Other words may reach the environment through a wrapper. A set key and its value do not. */
function mentionTheRest(out: Collector, text: string): void {
  const access =
    /(?:environb?(?:\[|\.\w+\()|\b(?:get|put|set|unset|del)env\()\s*["']\w+["'](?:\s*(?:,|\]\s*=)\s*(?:"[^"\n]*"|'[^'\n]*'))?/g;
  const otherValue = /(\bdefault ?= ?|[A-Z0-9]["']: *)(?:"\w*"|'\w*')/g;
  out.mentionWordsIn(text.replace(access, " ").replace(otherValue, "$1"));
}
