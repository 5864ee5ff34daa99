// How much the rules that are on had to look at, so that "no findings" means something.
import { isOn, type Severities } from "#config/rules";
import { allScriptProcesses, ciProcesses, deployedProcesses } from "#model/processes/processes";
import type { Process } from "#model/processes/types";
import type { Registry } from "#model/registry";
import { mayHoldTests, testFileOf } from "#model/tests/files";
import { isPlainlyRun, testReachOf } from "#model/tests/reach";
import { isSpecimen } from "#sources/test-paths";

export interface Coverage {
  processes: number;
  /** Of those: which code they run is not known. */
  unfollowedProcesses: number;
  testFiles: number;
  /** Of those: whether anything runs them is not known. */
  unfollowedTestFiles: number;
}

/** Of CI and package scripts. */
export function commandCoverage(registry: Registry, severities: Severities): Coverage {
  const follows = Object.keys(severities).some((rule) => isOn(severities, rule));
  const scripts = follows ? allScriptProcesses(registry) : [];
  const suspects = isOn(severities, "no-unrun-test")
    ? registry.files.filter((file) => mayHoldTests(registry, file) && !isSpecimen(file))
    : [];
  // Most are settled without being parsed.
  const doubtful = new Set(suspects.filter((file) => !isPlainlyRun(registry, file)));
  const tests = suspects.filter((it) => !doubtful.has(it) || !testFileOf(registry, it).isHelper);
  const unknown = tests.filter(
    (it) => doubtful.has(it) && testReachOf(registry, it).by === "unknown",
  );
  return coverageOf(follows ? [...ciProcesses(registry), ...scripts] : [], tests, unknown);
}

export function serviceCoverage(registry: Registry, severities: Severities): Coverage {
  return coverageOf(isOn(severities, "no-unsupplied-env-key") ? deployedProcesses(registry) : []);
}

function coverageOf(
  processes: readonly Process[],
  tests: readonly string[] = [],
  unknown: readonly string[] = [],
): Coverage {
  return {
    processes: processes.length,
    unfollowedProcesses: processes.filter(({ code }) => code?.kind === "unknown").length,
    testFiles: tests.length,
    unfollowedTestFiles: unknown.length,
  };
}
