import type { Exception } from "#config/types";
import type { Registry } from "#model/registry";
import { at } from "#sources/facts";
import { groupBy } from "#support/collections";
import type { Check, Finding } from "../types.js";
import { allRivals, keyOf, tableOf } from "./tables.js";

export interface AmbiguousException extends Finding<"twoTables" | "repeated"> {
  /** Every entry of this name, in the file's order. One of them should stay. */
  entries: readonly Exception[];
}

/** The entries that share a name with a rival, grouped by that name. */
export function clashesOf(registry: Registry): Exception[][] {
  return allRivals(registry.config)
    .flatMap((rivals) => [...groupBy(rivals, ({ name }) => name).values()])
    .filter((entries) => entries.length > 1)
    .map((entries) => entries.sort((a, b) => a.start - b.start));
}

export const findAmbiguousExceptions: Check<AmbiguousException> = (registry, file) => {
  if (file !== registry.config.file) return [];
  return registry.memo(clashesOf).flatMap((entries) =>
    entries.map((entry): AmbiguousException => {
      const table = tableOf(entry);
      const others = entries.filter((other) => other !== entry);
      const other = others.find((rival) => tableOf(rival) !== table) ?? others[0] ?? entry;
      return {
        start: entry.start,
        end: entry.end,
        messageId: tableOf(other) === table ? "repeated" : "twoTables",
        data: {
          name: entry.name,
          table,
          otherTable: tableOf(other),
          other: at({ ...other, file }),
        },
        key: keyOf(entry),
        related: others.map(({ start, end, line }) => ({
          file,
          start,
          end,
          line,
          label: "The other entry",
        })),
        entries,
      };
    }),
  );
};
