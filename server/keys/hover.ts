import { type Hover, type HoverParams, MarkupKind } from "vscode-languageserver/node";
import { keyExceptions } from "#checks/exceptions/tables";
import { keysOf } from "#model/keys/keys";
import type { KeyPlace, KeyRole } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { asMarkdownCode, forMarkdown, forTerminal } from "#support/plain-text";
import type { Request } from "../view.js";
import { keyAt } from "./key-at.js";

const SHOWN_PER_ROLE = 5;
const HEADINGS: [KeyRole, string][] = [
  ["declare", "Declared"],
  ["read", "Read"],
  ["set", "Set"],
  ["supply", "Supplied"],
  ["document", "Listed"],
];

/** How each kind of a repository's text is written. */
interface Style {
  name(text: string): string;
  prose(text: string): string;
  link(text: string, uri: string): string;
}

const PLAIN: Style = { name: forTerminal, prose: forTerminal, link: forTerminal };
const MARKDOWN: Style = {
  name: asMarkdownCode,
  prose: forMarkdown,
  link: (text, uri) => `[${forMarkdown(text)}](<${uri.replace(/[<>\\\s]/g, encodeURIComponent)}>)`,
};

/** Says who declares, reads and supplies a key. It shows no line of any file, and so no value. */
export function hover(request: Request, { position }: HoverParams): Hover | null {
  const found = keyAt(request, position);
  if (!found) return null;
  const formats = request.client.capabilities.textDocument?.hover?.contentFormat;
  const kind = formats?.includes(MarkupKind.Markdown) ? MarkupKind.Markdown : MarkupKind.PlainText;
  const value = describe(request, found.key, kind === MarkupKind.Markdown ? MARKDOWN : PLAIN);
  return { contents: { kind, value }, range: found.range };
}

function describe({ view }: Request, key: string, style: Style): string {
  const keys = keysOf(view.registry);
  const constants = keys.constantsOf(key);
  const item = (place: KeyPlace): string => {
    const { file, line, via, through } = place;
    const constant = constants.find((candidate) => candidate === place)?.name;
    const link = style.link(`${file}:${line}`, `${view.uriOf(file)}#L${line}`);
    return `- ${link} ${style.name(constant ?? through ?? via)}`;
  };
  const sections = HEADINGS.flatMap(([role, heading]) => {
    const places = keys.everyPlaceOf(key).filter((place) => place.role === role);
    const more = places.length - SHOWN_PER_ROLE;
    const items = [
      ...places.slice(0, SHOWN_PER_ROLE).map(item),
      ...(more > 0 ? [`- and ${more} more`] : []),
    ];
    return places.length > 0 ? [`${heading}:`, items.join("\n")] : [];
  });
  const exceptions = keyExceptions(view.registry.config)
    .filter(({ name }) => nameMatcher([name])(key))
    .map(({ table, reason }) => `In ${style.name(table.join("."))}: ${style.prose(reason)}`);
  return [`Env key ${style.name(key)}`, ...sections, ...exceptions].join("\n\n");
}
