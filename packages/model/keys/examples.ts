// The example env files that tell an operator what to set.
import { dotenv } from "#formats/dotenv/format";
import type { KeyPlace } from "#sources/facts";
import { baseName, folderOf, isWithin } from "#support/paths";
import type { Registry } from "../registry.js";
import { deploymentsOf } from "../services/deployments.js";
import { unitOf } from "../units.js";
import { keysOf } from "./keys.js";

const EXAMPLE = /example|sample|template|\bdist\b/i;

export function isExampleEnvFile(file: string): boolean {
  return EXAMPLE.test(baseName(file)) && dotenv.claims(file, "");
}

/** The keys that a Compose file takes from outside itself. */
export function interpolatedBy(registry: Registry, file: string): KeyPlace[] {
  return keysOf(registry)
    .inFile(file)
    .filter(({ role, isPassedOn }) => role === "read" || isPassedOn);
}

/** The entries of the example whose keys these Compose files interpolate most of, if that is most. */
export function exampleEntriesFor(registry: Registry, files: readonly string[]): KeyPlace[] {
  const [home = ""] = files;
  const taken = new Set(
    files.flatMap((file) => interpolatedBy(registry, file)).map(({ key }) => key),
  );
  const all = registry.saved
    .memo(exampleFiles)
    .filter(
      (file) => isWithin(unitOf(registry, file), home) && !isNamedForAnother(registry, file, home),
    );
  const beside = all.filter((file) => folderOf(file) === folderOf(home));
  const [best] = (beside.length > 0 ? beside : all)
    .map((file) => {
      const entries = keysOf(registry)
        .inFile(file)
        .filter(({ role }) => role !== "read");
      const keys = [...new Set(entries.map(({ key }) => key))];
      return { entries, share: keys.filter((key) => taken.has(key)).length / keys.length };
    })
    .filter(({ share }) => share > 0.5)
    .sort((a, b) => b.share - a.share);
  return best?.entries ?? [];
}

/** `.env.dev.example` goes with `compose.dev.yaml`, if there is one. */
function isNamedForAnother(registry: Registry, example: string, compose: string): boolean {
  const wordsIn = (name: string): string[] => name.toLowerCase().split(/[^a-z\d]+/);
  const variant = wordsIn(baseName(example)).find(
    (word) => word && word !== "env" && !EXAMPLE.test(word),
  );
  if (variant === undefined || wordsIn(compose).includes(variant)) return false;
  return [...deploymentsOf(registry).byFile].some(
    ([file, { format }]) => format === "compose" && wordsIn(file).includes(variant),
  );
}

function exampleFiles(registry: Registry): string[] {
  return registry.filesMarked("format").filter(isExampleEnvFile);
}
