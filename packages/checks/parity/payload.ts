import { keysOf, takesFromEnvironment } from "#model/keys/keys";
import type { Registry } from "#model/registry";
import { quotedKeysIn } from "#model/searches";
import type { KeyPlace } from "#sources/facts";
import { groupBy } from "#support/collections";
import type { GroupFiles } from "./files.js";
import type { Site } from "./rows.js";

/** Languages with no reader. There, a quoted name that a backend supplies is taken for a read. */
const OTHER_CODE =
  /\.(?:go|rs|rb|php|java|kts?|scala|groovy|clj|cs|fs|c|cc|cpp|h|swift|exs?|erl|lua|pl|dart|zig|hs)$/;

/** The payload's files, with tests last, and without the backends' own deployment files. */
export function payloadFiles(registry: Registry, { payload, backends }: GroupFiles): string[] {
  // What a Compose file or a wrapper reads is the host's, and only one backend runs it.
  const owned = backends.map(({ files }) => new Set(files));
  const isOneBackends = (file: string): boolean =>
    registry.hasMark(file, "format") &&
    owned.some((files) => files.has(file)) &&
    !owned.every((files) => files.has(file));
  const rank = (file: string): number => Number(registry.hasMark(file, "test"));
  return payload.filter((file) => !isOneBackends(file)).sort((a, b) => rank(a) - rank(b));
}

/** The reads of each key in `files`. `supplied` are the keys that some backend supplies. */
export function readsByKey(
  registry: Registry,
  files: readonly string[],
  supplied: ReadonlySet<string>,
): Map<string, Site[]> {
  const reads = files.flatMap((file) =>
    OTHER_CODE.test(file)
      ? quotedKeysIn(registry, file, supplied)
      : readsIn(registry, file, supplied),
  );
  return groupBy(reads, ({ key }) => key);
}

function readsIn(registry: Registry, file: string, supplied: ReadonlySet<string>): KeyPlace[] {
  return keysOf(registry)
    .inFile(file)
    .filter((place) => {
      if (takesFromEnvironment(place)) return !place.local;
      // `export KEY="${KEY:-default}"` is only a supply elsewhere, but a backend can change its value.
      if (place.via === "shell") return place.isPassedOn;
      // `env.KEY ??= "x"` keeps the value that a backend gives.
      return place.isDefault && supplied.has(place.key) && !registry.hasMark(file, "test");
    });
}
