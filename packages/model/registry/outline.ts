// A look at a file's text that is far cheaper than parsing it. It decides which files are parsed
// at once, and lets a question find the few others that can answer it.
import { FORMATS } from "#formats/all";
import { languageOf } from "#languages/all";
import type { Mark, Outline } from "#languages/types";
import { digestOf, keyWordsOutsideValues } from "#sources/key-names";
import { isTestPath } from "#sources/test-paths";

export type { Mark, Outline };

const PROSE = /\.(?:mdx?|mdc|markdown|rst|adoc|txt)$|(?:^|\/)(?:README|CHANGELOG)$/i;

export function outlineOf(file: string, text: string): Outline {
  const outline = languageOf(file, text)?.outline(file, text) ?? outlineOfData(file, text);
  const { marks } = outline;
  if (isTestPath(file) && !marks.includes("test")) marks.unshift("test");
  const isLinted = marks.includes("script") || marks.includes("format");
  if (isLinted && text.includes("livegate/") && text.includes("eslint-disable"))
    marks.push("disables");
  return outline;
}

function outlineOfData(file: string, text: string): Outline {
  const isFormat = FORMATS.some((format) => format.claims(file, text));
  const marks: Mark[] = isFormat ? ["format"] : PROSE.test(file) ? ["prose"] : [];
  const digests = isFormat ? [] : keyWordsOutsideValues(text).map(digestOf);
  return { marks, words: [], digests, names: "", holders: [] };
}
