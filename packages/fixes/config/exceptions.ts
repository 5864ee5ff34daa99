import type { AmbiguousException } from "#checks/exceptions/ambiguous";
import { tableOf } from "#checks/exceptions/tables";
import type { Finding } from "#checks/types";
import type { Registry } from "#model/registry";
import type { Suggestion } from "../types.js";
import { removeEntries } from "./remove.js";

export function suggestDeletion(
  registry: Registry,
  file: string,
  finding: Finding,
): Suggestion<"delete">[] {
  if (file !== registry.config.file) return [];
  const edits = removeEntries(registry.text(file) ?? "", [finding]);
  return [{ messageId: "delete", data: finding.data, edits }];
}

/** One suggestion for each entry of the name: keep that one, and delete the others. */
export function suggestKeepingOne(
  registry: Registry,
  file: string,
  { entries }: AmbiguousException,
): Suggestion<"keep">[] {
  return entries.map((kept) => ({
    messageId: "keep",
    data: { name: kept.name, table: tableOf(kept), line: String(kept.line) },
    edits: removeEntries(
      registry.text(file) ?? "",
      entries.filter((entry) => entry !== kept),
    ),
  }));
}
