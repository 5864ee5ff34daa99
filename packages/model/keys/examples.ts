// The example env files that tell an operator what to set.
import { dotenv } from "#formats/dotenv/format";
import type { KeyPlace } from "#sources/facts";
import { baseName, folderOf, sharedFolders } from "#support/paths";
import type { Registry } from "../registry.js";
import { keysOf } from "./keys.js";

export function isExampleEnvFile(file: string): boolean {
  return /example|sample|template|\.dist/i.test(baseName(file)) && dotenv.claims(file, "");
}

/** The keys that a Compose file takes from outside itself. */
export function interpolatedBy(registry: Registry, file: string): KeyPlace[] {
  return keysOf(registry)
    .inFile(file)
    .filter(({ role, isPassedOn }) => role === "read" || isPassedOn);
}

/** The entries of the nearest example whose keys these Compose files mostly interpolate. */
export function exampleEntriesFor(registry: Registry, files: readonly string[]): KeyPlace[] {
  const [home = ""] = files;
  const taken = new Set(
    files.flatMap((file) => interpolatedBy(registry, file)).map(({ key }) => key),
  );
  const isMostlyTaken = (entries: readonly KeyPlace[]): boolean => {
    const keys = [...new Set(entries.map(({ key }) => key))];
    return keys.filter((key) => taken.has(key)).length * 2 > keys.length;
  };
  const all = registry.saved.memo(exampleFiles);
  const beside = all.filter((file) => folderOf(file) === folderOf(home));
  return (
    (beside.length > 0 ? beside : all)
      .toSorted((a, b) => sharedFolders(b, home) - sharedFolders(a, home))
      .map((file) =>
        keysOf(registry)
          .inFile(file)
          .filter(({ role }) => role !== "read"),
      )
      .find(
        (entries) =>
          isMostlyTaken(entries) || isMostlyTaken(entries.filter(({ role }) => role === "supply")),
      ) ?? []
  );
}

function exampleFiles(registry: Registry): string[] {
  return registry.filesMarked("format").filter(isExampleEnvFile);
}
