import { expect } from "vitest";
import { FORMATS } from "#formats/all";
import { Lines } from "#support/lines";

const ROLES = { r: "read", s: "supply", d: "document", w: "set" };
const MARK = /«([rsdw])(l?):([^»]+)»/g;

/** A template tag that drops the indent and keeps backslashes. `§` stands for `$`. */
export function text(parts: TemplateStringsArray): string {
  const raw = parts.raw[0].replace(/^\n/, "").replace(/ +$/, "");
  const indent = /^ */.exec(raw)[0];
  return raw.replaceAll(new RegExp(`^${indent}`, "gm"), "").replaceAll("§", "$");
}

export const formatOf = (file: string, content: string) =>
  FORMATS.find((format) => format.claims(file, content));

export const factsOf = (file: string, content: string) =>
  formatOf(file, content).read(file, content);

/**
 * Checks that a file's sites are exactly the marked ones, with any line end, and that no fact
 * holds the value `HUNTER_2`. A mark is `«s:KEY»`: (r)ead, (s)upply, (d)ocument or (w)rite, and `l`
 * for local. Returns the facts.
 */
export function expectSites(file: string, via: string, marked: string) {
  const [facts] = ["\n", "\r\n", "\r"].map((lineEnd) => {
    const saved = marked.replaceAll("\n", lineEnd);
    const content = saved.replace(MARK, "$3");
    const lines = new Lines(content);
    const expected = [...saved.matchAll(MARK)].map(({ 1: role, 2: local, 3: key, index }) => {
      const start = saved.slice(0, index).replace(MARK, "$3").length;
      return describe({
        role: ROLES[role],
        key,
        local,
        via,
        ...lines.span(start, start + key.length),
      });
    });
    const found = factsOf(file, content);
    expect(found.problem).toBeUndefined();
    expect(found.sites.map(describe)).toEqual(expected);
    expect(JSON.stringify(found)).not.toMatch(/HUNTER_2/i);
    return found;
  });
  return facts;
}

function describe({ role, key, local, via, start, end, line }) {
  return `${via} ${role}${local ? " local" : ""} ${key} at ${start}-${end}, line ${line}`;
}
