import { keysOf } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { outsideUse } from "../drift/innocence.js";
import { mentionOf, standingOf } from "../drift/standing.js";
import { externalEntryFor, verdictOn } from "../drift/verdict.js";
import type { Check, Finding } from "../types.js";

export const findUnreadKeys: Check<Finding<"unread">> = (registry, file) =>
  keysOf(registry)
    .inFile(file)
    .filter(({ role }) => role === "set" || role === "supply")
    // A drifted key has its own finding, which says more.
    .filter(
      ({ key }) =>
        isUnread(registry, key) &&
        !externalEntryFor(registry, key) &&
        !verdictOn(registry, key).drift,
    )
    .map(({ key, start, end }) => ({ key, start, end, messageId: "unread", data: { key } }));

export function isUnread(registry: Registry, key: string): boolean {
  const standing = standingOf(registry, key);
  const isOnlyGiven = standing.reads.length === 0 && standing.gives.length > 0;
  return (
    isOnlyGiven &&
    outsideUse(registry, standing) === undefined &&
    mentionOf(registry, key) === undefined
  );
}
