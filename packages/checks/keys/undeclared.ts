import { keysOf } from "#model/keys/keys";
import { usageOf, wildcardOf } from "#model/keys/usage";
import type { Registry } from "#model/registry";
import { knownKey } from "#tools/keys";
import { hasDrifted } from "../drift/drifted.js";
import { externalEntryFor } from "../exceptions/tables.js";
import type { Check, Finding } from "../types.js";

export const findUndeclaredKeys: Check<Finding<"undeclared">> = (registry, file) =>
  keysOf(registry)
    .inFile(file)
    .filter(({ role }) => role === "read")
    // A drifted key has its own finding, which says more.
    .filter(
      ({ key }) =>
        isUndeclared(registry, key) &&
        !externalEntryFor(registry, key) &&
        !hasDrifted(registry, key),
    )
    .map(({ key, start, end }) => ({ key, start, end, messageId: "undeclared", data: { key } }));

/** A constant only names a key. It does not say that anyone is meant to set it. */
export function isUndeclared(registry: Registry, key: string): boolean {
  const { reads, gives, listings, declarations } = usageOf(registry, key);
  const isOnlyRead = reads.length > 0 && gives.length + listings.length === 0;
  return (
    isOnlyRead &&
    declarations.every(({ via }) => via === "constant") &&
    !knownKey(key) &&
    wildcardOf(registry, key) === undefined
  );
}
