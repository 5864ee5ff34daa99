import type { Hover, HoverParams } from "vscode-languageserver/node";
import { keyExceptions } from "#checks/exceptions/tables";
import { keysOf } from "#model/keys/keys";
import type { KeyPlace, KeyRole } from "#sources/facts";
import { nameMatcher } from "#support/globs";
import { hoverContents, type HoverStyle } from "../hover-style.js";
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

/** Says who declares, reads and supplies a key. It shows no line of any file, and so no value. */
export function hover(request: Request, { position }: HoverParams): Hover | null {
  const found = keyAt(request, position);
  if (!found) return null;
  const contents = hoverContents(request.client, (style) => describe(request, found.key, style));
  return { contents, range: found.range };
}

function describe({ view }: Request, key: string, style: HoverStyle): string {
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
