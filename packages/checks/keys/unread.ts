import { isField, isUse, keysOf } from "#model/keys/keys";
import { otherReaderOf } from "#model/keys/other-readers";
import { familiesOf, mentionOf, usageOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import type { KeyPlace } from "#sources/facts";
import { knownKey } from "#tools/keys";
import { hasDrifted } from "../drift/drifted.js";
import { externalEntryFor } from "../exceptions/tables.js";
import type { Check, Finding } from "../types.js";

export const findUnreadKeys: Check<Finding<"unread" | "unusedField">> = (registry, file) =>
  keysOf(registry)
    .inFile(file)
    .filter((place) => isIdle(registry, place))
    // A drifted key has its own finding, which says more.
    .filter(({ key }) => !externalEntryFor(registry, key) && !hasDrifted(registry, key))
    .map(({ key, start, end, field }) => ({
      key,
      start,
      end,
      messageId: field ? "unusedField" : "unread",
      data: { key },
    }));

/** Whether the rule has anything to say of a key. */
export function isUnread(registry: Registry, key: string): boolean {
  return keysOf(registry)
    .placesOf(key)
    .some((place) => isIdle(registry, place));
}

function isIdle(registry: Registry, place: KeyPlace): boolean {
  return isField(place) ? isUnusedField(registry, place) : isUnreadSetting(registry, place);
}

/** While a schema has the key, its field is reported: removing the setting first may stop the program. */
function isUnreadSetting(registry: Registry, { key, role }: KeyPlace): boolean {
  const { reads, declarations } = usageOf(registry, key);
  const isGiven = role === "set" || role === "supply";
  return (
    isGiven && reads.length === 0 && !declarations.some(isField) && !mayBeUsedUnseen(registry, key)
  );
}

function isUnusedField(registry: Registry, field: KeyPlace): boolean {
  const keys = keysOf(registry);
  return (
    !registry.hasMark(field.file, "test") &&
    !usageOf(registry, field.key).reads.some(isUse) &&
    !keys.everyPlaceOf(field.key).some(({ parsed }) => parsed) &&
    keys.escapeOf(field) === undefined &&
    !mayBeUsedUnseen(registry, field.key)
  );
}

function mayBeUsedUnseen(registry: Registry, key: string): boolean {
  const isRead = (place: KeyPlace): boolean => otherReaderOf(registry, place) !== undefined;
  return (
    knownKey(key) !== undefined ||
    familiesOf(registry, key).length > 0 ||
    mentionOf(registry, key) !== undefined ||
    usageOf(registry, key).gives.some(isRead)
  );
}
