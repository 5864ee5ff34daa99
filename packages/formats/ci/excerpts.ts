// Points at a scalar so that it can be read again, nearly always without a YAML parser.
import type { Lines } from "#support/lines";
import { scalarsIn, type YamlScalar } from "../yaml/nodes.js";
import { parseYaml } from "../yaml/parse.js";
import type { ScalarSpan } from "./types.js";

const DECODERS = {
  verbatim: (source: string) => source,
  indented: (source: string) => {
    const indent = /^ *(?=\S)/m.exec(source)?.[0].length ?? 0;
    return source.replace(/\r\n?/g, "\n").replace(new RegExp(`^ {0,${indent}}`, "gm"), "");
  },
  folded: (source: string) => source.trim().replace(/\s*[\r\n]\s*/g, " "),
};

export function excerptOf(lines: Lines, { start, end, value }: YamlScalar): ScalarSpan {
  const source = lines.text.slice(start, end);
  const form = (["verbatim", "indented", "folded"] as const).find(
    (name) => DECODERS[name](source).trimEnd() === value.trimEnd(),
  );
  return { ...lines.span(start, end), form: form ?? "yaml" };
}

/** The scalar's text, without the white space at its end. */
export function readExcerpt(text: string, { start, end, form }: ScalarSpan): string {
  if (form !== "yaml") return DECODERS[form](text.slice(start, end)).trimEnd();
  const scalars = parseYaml(text.replace(/\r(?!\n)/g, "\n")).flatMap(scalarsIn);
  return scalars.find((scalar) => scalar.start === start)?.value.trimEnd() ?? "";
}
