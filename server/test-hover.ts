import type { Hover, HoverParams } from "vscode-languageserver/node";
import { listedTest, STATUS_MEANINGS } from "#checks/ci/listing";
import { isTestOfItsOwn } from "#model/tests/files";
import { at } from "#sources/facts";
import { hoverContents } from "./hover-style.js";
import type { Request } from "./view.js";

const JOBS_SHOWN = 8;

/** On a test file's first line: the jobs that run it, or why none does. */
export function testHover(
  { client, view, document }: Request,
  { position }: HoverParams,
): Hover | null {
  if (position.line !== 0 || !isTestOfItsOwn(view.registry, document.file)) return null;
  const { status, cause, jobs } = listedTest(view.registry, document.file);
  const contents = hoverContents(client, (style) => {
    const more = jobs.length - JOBS_SHOWN;
    const items = [
      ...jobs
        .slice(0, JOBS_SHOWN)
        .map(
          ({ name, place }) =>
            `- ${style.prose(name)}, ${style.link(at(place), `${view.uriOf(place.file)}#L${place.line}`)}`,
        ),
      ...(more > 0 ? [`- and ${more} more`] : []),
    ];
    const why = cause === undefined ? "" : ` (${style.prose(cause)})`;
    const heading = `Test file, ${style.name(status)}: ${STATUS_MEANINGS[status]}${why}.`;
    return items.length > 0 ? `${heading}\n\n${items.join("\n")}` : heading;
  });
  return { contents, range: document.range({ start: 0, end: document.lines.textOf(1).length }) };
}
