import type { Exception } from "#config/types";
import type { Registry } from "#model/registry";
import { nameMatcher } from "#support/globs";
import { manualEntriesInUse } from "../ci/manual.js";
import { externalEntriesInUse } from "../drift/external.js";
import { optInEntriesInUse } from "../gates/opt-in.js";
import { type Comparison, comparisonsOf } from "../parity/compare.js";
import { namesOfRow, type Row } from "../parity/rows.js";
import type { Check, Finding } from "../types.js";
import { clashesOf } from "./ambiguous.js";
import { differenceEntries, type DifferenceKind, keyOf, tableOf } from "./tables.js";

type Cause =
  | "external"
  | "optIn"
  | "manual"
  | "notRead"
  | "notMatched"
  | "suppliedByAll"
  | "suppliedByNone"
  | "serviceInAll"
  | "serviceInNone";

interface Stale {
  entry: Exception;
  cause: Cause;
}

/** `skips.allow` is left to `livegate skips --must-run`: only test reports show what it excuses. */
export const findStaleExceptions: Check<Finding<Cause>> = (registry, file) => {
  const { config } = registry;
  if (file !== config.file) return [];
  const ambiguous = new Set(registry.memo(clashesOf).flat());
  return [
    ...unused(config.keys.external, "external", () => externalEntriesInUse(registry)),
    ...unused(config.gates.optIn, "optIn", () => optInEntriesInUse(registry)),
    ...unused(config.tests.manual, "manual", () => manualEntriesInUse(registry)),
    ...staleDifferences(registry),
  ]
    .filter(({ entry }) => !ambiguous.has(entry))
    .map(({ entry, cause }) => ({
      start: entry.start,
      end: entry.end,
      messageId: cause,
      data: { name: entry.name, table: tableOf(entry) },
      key: keyOf(entry),
    }));
};

function unused(
  table: readonly Exception[],
  cause: Cause,
  inUse: () => ReadonlySet<string>,
): Stale[] {
  if (table.length === 0) return [];
  const names = inUse();
  return table.filter(({ name }) => !names.has(name)).map((entry) => ({ entry, cause }));
}

function staleDifferences(registry: Registry): Stale[] {
  return (
    comparisonsOf(registry)
      // What an entry excuses may be in the part that could not be read.
      .filter(({ problems }) => problems.length === 0)
      .flatMap((comparison) =>
        (["keys", "services"] as const).flatMap((kind) =>
          differenceEntries(comparison.group, kind).flatMap((entry) => {
            const cause = whyStale(comparison, kind, entry);
            return cause ? [{ entry, cause }] : [];
          }),
        ),
      )
  );
}

function whyStale(
  comparison: Comparison,
  kind: DifferenceKind,
  entry: Exception,
): Cause | undefined {
  const matches = nameMatcher([entry.name]);
  const rows = comparison[kind].filter((row) => namesOfRow(row).some(matches));
  if (rows.some(({ differs }) => differs)) return undefined;
  if (kind === "services") return rows.length > 0 ? "serviceInAll" : "serviceInNone";
  if (rows.length === 0) return comparison.unmatched.some(matches) ? "notMatched" : "notRead";
  if (rows.some(({ cells }) => cells.some(({ isUnread }) => isUnread))) return "notRead";
  const isSupplied = ({ cells }: Row): boolean => cells.some(({ place }) => place);
  if (rows.every(isSupplied)) return "suppliedByAll";
  // That no backend supplies it is just what "internal" says of a key.
  return comparison.group.keys.internal.includes(entry) ? undefined : "suppliedByNone";
}
