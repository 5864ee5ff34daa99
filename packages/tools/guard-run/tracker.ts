// Follows the tests of one file from inside the runner: which are to run, and which are running.
import {
  type Failure,
  isSelected,
  isSuite,
  type Journal,
  NAME_SEPARATOR,
  type Plan,
  type Suite,
} from "./protocol.js";

/**
 * What a test's declaration was marked with. `declared` is a guard's own test, and `above` a test
 * that has it as a subtest. In a suite, any mark is only passed on.
 */
export type Role = string;

export interface Tracker {
  /** Names the file in each entry. */
  journal: Journal;
  /** Call it once for each test, in order. Gives the id of one that is selected. */
  admit: (name: string, role: Role | undefined) => string | undefined;
  /** Whether a test has to run for the sake of a subtest. */
  isAbove: (name: string, role: Role | undefined) => boolean;
  began: (id: string, limit?: number) => void;
  ended: (id: string, failure?: Failure) => void;
  /** Asked when a refusal's condition holds. */
  refuses: (refusal: string) => boolean;
}

export function createTracker({ selection }: Plan, write: Journal, file: string): Tracker {
  const journal: Journal = (entry) => {
    write({ ...entry, file });
  };
  if (isSuite(selection)) return suiteTracker(selection, journal, file);
  return {
    journal,
    admit(name, role) {
      if (isSelected(selection, name, role === "declared")) return name;
      if (selection !== "declared") journal({ type: "other", name });
      return undefined;
    },
    isAbove: (name, role) =>
      selection === "declared" ? role === "above" : isSubtest(selection.name, name),
    began: () => undefined,
    ended: () => undefined,
    refuses: () => true,
  };
}

function suiteTracker(suite: Suite, journal: Journal, file: string): Tracker {
  const only = suite.only && new Map(Object.entries(suite.only[file] ?? {}));
  const counts = new Map<string, number>();
  const running = new Set<string>();
  const recorded = new Set<string>();
  return {
    journal,
    admit(name, role) {
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      const id = count > 1 ? `${name} (${count})` : name;
      if (only && !only.has(id)) return undefined;
      if (role !== undefined) journal({ type: "marked", name: id, mark: role });
      return id;
    },
    isAbove: (name) => [...(only?.keys() ?? [])].some((id) => isSubtest(id, name)),
    began(name, limit) {
      running.add(name);
      journal({ type: "began", name, limit });
    },
    ended(name, failure) {
      if (running.delete(name)) journal({ type: "ended", name, failure });
    },
    refuses(refusal) {
      const all = [...running];
      const tests = all.filter((name) => !all.some((other) => isSubtest(other, name)));
      const isOff = refusal === suite.off || tests.some((name) => only?.get(name) === refusal);
      const key = [refusal, ...tests].join("\n");
      if (!recorded.has(key)) journal({ type: "took", refusal, tests, isOff });
      recorded.add(key);
      return !isOff;
    },
  };
}

export function isSubtest(name: string, outer: string): boolean {
  return name.startsWith(outer + NAME_SEPARATOR);
}
