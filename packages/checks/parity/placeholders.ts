import { remember } from "#support/collections";
import { listOf } from "#support/wording";
import type { Check, Finding } from "../types.js";
import { ownersOf } from "./files.js";

/** A careless pattern can run on into a value, so only the start of a match is shown. */
const SHOWN = /^(?:[^\r\n=]|(?<=%)=){0,60}/;

export const findUnboundPlaceholders: Check<Finding<"unbound">> = (registry, file) => {
  const owners = registry.memo(ownersOf).get(file) ?? [];
  const found = new Map<number, { end: number; token: string; backends: Set<string> }>();
  for (const { group, backend } of owners) {
    if (group.placeholders === undefined) continue;
    const matches = (registry.text(file) ?? "").matchAll(new RegExp(group.placeholders, "gm"));
    for (const { index, 0: token } of matches) {
      if (token === "") continue;
      const match = { end: index + token.length, token, backends: new Set<string>() };
      remember(found, index, () => match).backends.add(backend.name);
    }
  }
  return [...found].map(([start, { end, token, backends }]) => ({
    start,
    end,
    messageId: "unbound",
    data: { placeholder: shorten(token), backends: listOf(backends) },
  }));
};

function shorten(token: string): string {
  const shown = SHOWN.exec(token)?.[0] ?? "";
  return shown === token ? token : `${shown}…`;
}
