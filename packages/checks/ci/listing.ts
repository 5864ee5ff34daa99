// What CI proves of each test file.
import { type EnvGate, gatesIn, isOpenIn } from "#model/gates/gates";
import { environmentAtGate, whyShutIn } from "#model/gates/test-environment";
import { mufflesOf } from "#model/processes/results";
import { rootOf } from "#model/processes/tree";
import type { Muffle, Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { testFiles } from "#model/tests/files";
import { type TestReach, testReachOf } from "#model/tests/reach";
import { at } from "#sources/facts";
import { isSpecimen } from "#sources/test-paths";
import { listOfSome } from "#support/wording";
import { manualEntryFor } from "./manual.js";
import { whyUnrun } from "./why-unrun.js";

export const TEST_STATUSES = [
  "runs",
  "dormant",
  "cannot-fail",
  "manual",
  "unrun",
  "unknown",
] as const;
export type TestStatus = (typeof TEST_STATUSES)[number];

export const STATUS_MEANINGS: Record<TestStatus, string> = {
  runs: "a CI job runs it, and fails if it does",
  dormant: "a job runs it, and skips every test in it",
  "cannot-fail": "a job runs it, and passes if it fails",
  manual: "only a person runs it",
  unrun: "nothing runs it",
  unknown: "livegate cannot tell",
};

export interface ListedTest {
  file: string;
  status: TestStatus;
  /** Why it has any status but `runs`. It does not name the file, so that files can be grouped by it. */
  cause?: string;
  /** The CI processes that run it. */
  runs: Process[];
  jobs: Process[];
  gates: { line: number; keys: string[]; state: "open" | "shut" | "unknown" }[];
  reach: TestReach;
}

/** Those of sample projects and fixtures are left out, unless CI runs them. */
export function listTests(registry: Registry, isWanted: (file: string) => boolean): ListedTest[] {
  return testFiles(registry)
    .filter(isWanted)
    .map((file) => listedTest(registry, file))
    .filter(({ file, reach }) => reach.by === "ci" || !isSpecimen(file));
}

export function listedTest(registry: Registry, file: string): ListedTest {
  const reach = testReachOf(registry, file);
  const [runs, others] = reach.by === "ci" ? [reach.runs, reach.mayAlso] : [[], []];
  const stateOf = (gate: EnvGate): ListedTest["gates"][number]["state"] => {
    if (runs.some((run) => isOpenIn(registry, gate, environmentAtGate(registry, gate, run))))
      return "open";
    const isShut =
      runs.length > 0 && [...runs, ...others].every((run) => keysShutting(registry, gate, run));
    return isShut ? "shut" : "unknown";
  };
  const gates = (registry.hasMark(file, "gate") ? gatesIn(registry, file).gates : []).map(
    (gate) => ({
      line: [...gate.keys.values()][0]?.line ?? 1,
      keys: [...gate.keys.keys()],
      state: stateOf(gate),
    }),
  );
  return {
    file,
    ...statusOf(registry, file, reach),
    runs,
    jobs: [...new Set(runs.map(rootOf))],
    gates,
    reach,
  };
}

function statusOf(
  registry: Registry,
  file: string,
  reach: TestReach,
): Pick<ListedTest, "status" | "cause"> {
  if (reach.by === "ci") return statusInCi(registry, file, reach);
  const entry = manualEntryFor(registry, file);
  if (entry)
    return { status: "manual", cause: `tests.manual lists ${entry.name}: ${entry.reason}` };
  switch (reach.by) {
    case "hand": {
      const { name, place } = reach.run.owner ?? reach.run;
      return { status: "manual", cause: `no job runs ${name} (${at(place)})` };
    }
    case "configuration":
      return {
        status: "manual",
        cause: `${reach.run.place.file} takes it, but no script or job runs it with that`,
      };
    case "unknown":
      return {
        status: "unknown",
        cause: reach.run ? `${reach.reason} (${at(reach.run.place)})` : reach.reason,
      };
    case "nothing":
      return { status: "unrun", cause: whyUnrun(registry, file, reach).why };
  }
}

function statusInCi(
  registry: Registry,
  file: string,
  { runs, mayAlso }: Extract<TestReach, { by: "ci" }>,
): Pick<ListedTest, "status" | "cause"> {
  const live = runs.filter((run) => !keysShuttingAll(registry, file, run));
  if (live.some((run) => mufflesOf(run).length === 0)) return { status: "runs" };
  const other = mayAlso.find(
    (run) => mufflesOf(run).length === 0 && !keysShuttingAll(registry, file, run),
  );
  if (other)
    return {
      status: "unknown",
      cause: `the jobs that are sure to run it prove nothing, but ${other.name} (${at(other.place)}) may run it too`,
    };
  const [muffle] = live.flatMap((run) => mufflesOf(run));
  if (muffle) return { status: "cannot-fail", cause: describeMuffle(muffle) };
  const keys = new Set(runs.flatMap((run) => keysShuttingAll(registry, file, run) ?? []));
  return {
    status: "dormant",
    cause: `every test is skipped in CI, for ${listOfSome([...keys].sort()) || "any environment"}`,
  };
}

export function describeMuffle(muffle: Muffle): string {
  const how =
    muffle.kind === "ignored"
      ? "ignored on purpose"
      : muffle.cause === "pipe"
        ? "lost in a pipe"
        : "lost to a later command";
  return `a failure is ${how} (${at(muffle.place)})`;
}

/** The keys at fault, if every test of a file is shut in a run. */
function keysShuttingAll(registry: Registry, file: string, run: Process): string[] | undefined {
  const tests = registry.hasMark(file, "gate") ? gatesIn(registry, file).tests : [];
  const blamed = tests.map((gates) =>
    gates.map((gate) => keysShutting(registry, gate, run)).find(Boolean),
  );
  return tests.length > 0 && blamed.every((keys) => keys !== undefined) ? blamed.flat() : undefined;
}

function keysShutting(registry: Registry, gate: EnvGate, run: Process): string[] | undefined {
  const blame = whyShutIn(registry, gate, run);
  return blame && [...blame.keys()];
}
