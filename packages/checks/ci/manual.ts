import type { Exception } from "#config/types";
import type { Registry } from "#model/registry";
import { mayHoldTests } from "#model/tests/files";
import { testReachOf } from "#model/tests/reach";
import { pathMatcher } from "#support/globs";

export function manualEntryFor(registry: Registry, file: string): Exception | undefined {
  return registry.memo(manualMatchers).find(({ matches }) => matches(file))?.entry;
}

/** The names of the `tests.manual` entries that match a test file which no job is sure to run. */
export function manualEntriesInUse(registry: Registry): ReadonlySet<string> {
  const tests = registry.filesMarked("test").filter((file) => mayHoldTests(registry, file));
  return new Set(
    registry
      .memo(manualMatchers)
      .filter(({ matches }) =>
        tests.some((file) => matches(file) && testReachOf(registry, file).by !== "ci"),
      )
      .map(({ entry }) => entry.name),
  );
}

function manualMatchers({
  config,
}: Registry): { entry: Exception; matches: (file: string) => boolean }[] {
  return config.tests.manual.map((entry) => ({ entry, matches: pathMatcher([entry.name]) }));
}
