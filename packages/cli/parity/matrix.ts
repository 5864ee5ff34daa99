import type { Comparison } from "#checks/parity/compare";
import type { Row } from "#checks/parity/rows";
import { counted } from "#support/wording";

/**
 * - `same`: every backend has it.
 * - `optional`: none has it, or those without it run no code that reads it.
 * - `undeclared`: only some have it, and no table says why.
 * - `unknown`: a backend could not be read.
 */
export type Status =
  "same" | "optional" | "undeclared" | "unknown" | "byDesign" | "knownGaps" | "internal";

export interface MatrixRow {
  name: string;
  status: Status;
  reason?: string;
  /** The service that lacks the key, where its backend gives that to another. */
  service?: string;
  /** In the order of the group's backends. `has` is null where a backend could not be read. */
  backends: { name: string; has: boolean | null; file?: string; line?: number }[];
}

/** One group, as every format shows it. This is also its shape in JSON. */
export interface Matrix {
  name: string;
  backends: string[];
  keys: MatrixRow[];
  services: MatrixRow[];
}

export function matrixOf({ group, keys, services }: Comparison): Matrix {
  return {
    name: group.name,
    backends: group.backends.map(({ name }) => name),
    keys: keys.map((row) => ({ ...matrixRow(row), service: row.service })),
    services: services.map(matrixRow),
  };
}

function matrixRow({ name, cells, differs, entry }: Row): MatrixRow {
  const backends = cells.map(({ backend, place, lacks, isUnread }) => ({
    name: backend,
    has: place ? true : lacks || isUnread ? false : null,
    file: place?.file,
    line: place?.line,
  }));
  const table = entry?.table.at(-1) as Status | undefined;
  if (table && (differs || table === "internal"))
    return { name, status: table, reason: entry?.reason, backends };
  if (differs) return { name, status: "undeclared", backends };
  if (backends.some(({ has }) => has === null)) return { name, status: "unknown", backends };
  return { name, status: backends.every(({ has }) => has) ? "same" : "optional", backends };
}

const NOTES: Record<Status, string> = {
  same: "",
  optional: "",
  undeclared: "not declared",
  unknown: "not checked",
  byDesign: "by design",
  knownGaps: "known gap",
  internal: "internal",
};

/** A table for people. Its cells are the repository's text, still to be escaped. */
export interface Table {
  head: string[];
  rows: { status: Status; cells: string[] }[];
}

/** A payload may read hundreds of optional keys, so those are counted and not listed. */
export function tablesOf({ backends, keys, services }: Matrix): Table[] {
  const tableOf = (title: string, rows: readonly MatrixRow[]): Table => ({
    head: [title, ...backends, "Difference"],
    rows: rows
      .filter(({ status }) => status !== "optional")
      .filter(({ status, backends: cells }) => status !== "unknown" || cells.some(({ has }) => has))
      .map(({ name, status, reason, service, backends: cells }) => ({
        status,
        cells: [
          service === undefined ? name : `${name} (${service})`,
          ...cells.map(({ has }) => (has === null ? "?" : has ? "yes" : "no")),
          reason === undefined ? NOTES[status] : `${NOTES[status]}: ${reason}`,
        ],
      })),
  });
  return [tableOf("Key", keys), tableOf("Service", services)].filter(({ rows }) => rows.length > 0);
}

export function summaryOf({ keys, services }: Matrix): string {
  const count = (...statuses: Status[]): number =>
    [...keys, ...services].filter(({ status }) => statuses.includes(status)).length;
  const counts = [
    [count("same"), "in every backend"],
    [count("optional"), "in none"],
    [count("byDesign", "knownGaps", "internal"), "declared"],
    [count("undeclared"), "not declared"],
    [count("unknown"), "not checked"],
  ] as const;
  const parts = counts.filter(([number]) => number > 0).map((part) => part.join(" "));
  const also = services.length > 0 ? ` and ${counted(services.length, "service")}` : "";
  const compared = counted(keys.length, "key") + also;
  return parts.length > 0 ? `${compared}: ${parts.join(", ")}.` : `${compared}.`;
}
