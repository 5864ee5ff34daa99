import type { Problem } from "#lint/report";
import type { Unchecked } from "#sources/facts";
import { asMarkdownCode, forMarkdown } from "#support/plain-text";

/** Paragraphs for a job summary. */
export function problemsAsMarkdown(
  problems: readonly Problem[],
  unchecked: readonly Unchecked[],
): string[] {
  return [
    ...markdownList(
      "Not checked",
      unchecked.map(({ file, reason }) => item(file, reason)),
    ),
    ...markdownList(
      "Findings",
      problems.map(({ file, line, message }) => item(`${file}:${line}`, message)),
    ),
  ];
}

export function markdownList(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.join("\n")] : [];
}

function item(place: string, text: string): string {
  return `- ${asMarkdownCode(place)}: ${forMarkdown(text)}`;
}
