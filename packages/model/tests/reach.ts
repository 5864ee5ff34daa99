// What runs a test file, or where the chain from a job to it breaks.
import { firstOf } from "#support/collections";
import { baseName, folderOf } from "#support/paths";
import { testRunner } from "#tools/all";
import { packageOf } from "#tools/npm/packages";
import { distanceOf, type Selected } from "#tools/selection/verdicts";
import {
  ciProcesses,
  deployedProcesses,
  registryOfProcesses,
  scriptProcesses,
} from "../processes/processes.js";
import { rootOf } from "../processes/tree.js";
import type { Process } from "../processes/types.js";
import type { Registry } from "../registry.js";
import { configuredRuns, mayRunTests, runsByHandOf } from "./by-hand.js";
import { canRun, testFileOf } from "./files.js";
import { importersOf, loaderOf } from "./importers.js";
import { selectionBy } from "./selection.js";

export type TestReach =
  /** `through` is the test file that imports it. `mayAlso` are the runs that are not sure to take it. */
  | { by: "ci"; runs: Process[]; mayAlso: Process[]; through?: string }
  | { by: "hand"; run: Process }
  /** No command uses this configuration on it. */
  | { by: "configuration"; run: Process }
  | { by: "unknown"; reason: string; run?: Process }
  /** With the run that came nearest, if any could have taken it. */
  | { by: "nothing"; nearest?: Refusal };

interface Refusal {
  run: Process;
  verdict: Extract<Selected, { is: "missed" | "excluded" }>;
}

interface Answer {
  run: Process;
  verdict: Selected;
}

const MAX_IMPORTERS = 3;

export function testReachOf(registry: Registry, file: string): TestReach {
  return registry.memo(findReach, file);
}

/** A quick yes for most files: a script of its own package, or else a job, is sure to take it. */
export function isPlainlyRun(registry: Registry, file: string): boolean {
  const owner = packageOf(registry, file);
  const takes = ({ code }: Process): boolean =>
    code?.kind === "tests" &&
    (code.runner === "pytest") === registry.hasMark(file, "python") &&
    code.selects(file).is === "selected";
  return (
    (owner !== undefined && scriptProcesses(registry, owner).some(takes)) ||
    ciTestRuns(registry).some(takes)
  );
}

/** The processes in CI that run tests, or are likely to. */
export function ciTestRuns(registry: Registry): readonly Process[] {
  return registryOfProcesses(registry).memo(findCiRuns);
}

function findCiRuns(registry: Registry): Process[] {
  return ciProcesses(registry).filter((run) => mayRunTests(run) && isLikelyRun(run));
}

function isLikelyRun({ code }: Process): boolean {
  return code?.kind !== "unknown" || code.mayTest === "likely";
}

function findReach(registry: Registry, file: string): TestReach {
  return reachThrough(registry, file, 0);
}

function reachThrough(registry: Registry, file: string, depth: number): TestReach {
  const ask = (runs: readonly Process[]): Answer[] =>
    runs
      .flatMap((run) => {
        const verdict = selectionBy(registry, run, file);
        return verdict && (verdict.is !== "selected" || suits(registry, run, file))
          ? { run, verdict }
          : [];
      })
      .sort(
        (a, b) =>
          distanceOf(a.verdict) - distanceOf(b.verdict) || nearness(b.run) - nearness(a.run),
      );
  const runsOf = (answers: Answer[], is: Selected["is"]): Process[] =>
    answers.filter(({ verdict }) => verdict.is === is).map(({ run }) => run);
  const unknownOf = ([best]: Answer[]): TestReach | undefined =>
    best?.verdict.is === "unknown"
      ? { by: "unknown", reason: best.verdict.reason, run: best.run }
      : undefined;

  const inCi = ask(ciTestRuns(registry));
  if (inCi[0]?.verdict.is === "selected")
    return { by: "ci", runs: runsOf(inCi, "selected"), mayAlso: runsOf(inCi, "unknown") };
  const imported = (depth < MAX_IMPORTERS ? importersOf(registry, file) : []).map((through) => ({
    through,
    reach: reachThrough(registry, through, depth + 1),
  }));
  const viaImport = firstOf(imported, ({ through, reach }) =>
    reach.by === "ci" ? { ...reach, through } : undefined,
  );
  const inImage = (): TestReach | undefined => {
    const run = runsOf(ask(registryOfProcesses(registry).memo(imageRuns)), "selected")[0];
    return (
      run && {
        by: "unknown",
        reason: "an image runs it, and livegate does not follow which job uses that",
        run,
      }
    );
  };
  const maybeInCi = viaImport ?? unknownOf(inCi) ?? inImage();
  if (maybeInCi) return maybeInCi;

  const byHand = ask(runsByHandOf(registry).filter(isLikelyRun));
  if (byHand[0]?.verdict.is === "selected") return { by: "hand", run: byHand[0].run };
  const configured = ask(configuredRuns(registry));
  const meant = configured.find(
    ({ run, verdict }) =>
      verdict.is === "selected" &&
      (verdict.by !== undefined ||
        registry.hasMark(file, "python") ||
        isUnused(run, [...inCi, ...byHand])),
  );
  if (meant) return { by: "configuration", run: meant.run };
  const loader = imported[0]?.through ?? loaderOf(registry, file);
  const unknown =
    unknownOf(byHand) ?? unknownOf(configured.filter(({ verdict }) => verdict.is !== "selected"));
  if (unknown) return unknown;
  if (loader !== undefined)
    return (
      imported.find(({ reach }) => reach.by !== "nothing")?.reach ?? {
        by: "unknown",
        reason: `${loader} may load it`,
      }
    );
  return { by: "nothing", nearest: nearestOf(registry, file, [...byHand, ...inCi, ...configured]) };
}

function nearestOf(
  registry: Registry,
  file: string,
  answers: readonly Answer[],
): Refusal | undefined {
  const refusals = answers
    .flatMap(({ run, verdict }) =>
      verdict.is === "missed" || verdict.is === "excluded" ? { run, verdict } : [],
    )
    .sort((a, b) => distanceOf(a.verdict) - distanceOf(b.verdict));
  const [first] = refusals;
  if (first?.verdict.is !== "excluded") return first;
  const { run, verdict } = first;
  const names = [...folderOf(file).split("/"), baseName(file).replace(/\..*/, "")];
  const words = verdict.by.text.split(/[^\w-]+/);
  if (names.some((name) => words.includes(name))) return first;
  // A suffix may only hand a kind of test over to another run, which then has to take it.
  const selects = ({ code }: Process, other: string): Selected | undefined =>
    code?.kind === "tests" ? code.selects(other) : undefined;
  const alike = registry.filesMarked("test").filter((other) => {
    const own = selects(run, other);
    return own?.is === "excluded" && own.by === verdict.by;
  });
  const heir = refusals.find(
    (each) =>
      each.verdict.is === "missed" &&
      alike.some((other) => selects(each.run, other)?.is === "selected"),
  );
  return heir ?? first;
}

/** A run whose patterns match another runner's test fails on it, so that is not how the test is run. */
function suits(registry: Registry, { code }: Process, file: string): boolean {
  if (code?.kind !== "tests" || code.filters.includes(file) || !registry.hasMark(file, "test"))
    return true;
  const test = testFileOf(registry, file);
  const drivesBrowser = [code.runner, test.runner].some((each) => testRunner(each)?.drivesBrowser);
  return !drivesBrowser || !test.runner || canRun(code.runner, test);
}

/** The run that is started deepest in the project, by the plainest script, speaks for a file best. */
function nearness({ code, owner }: Process): number {
  return code?.kind === "tests"
    ? 1000 * code.folder.length + 500 - (owner?.name.length ?? 0) - code.args.length
    : 0;
}

/** A runner's own configuration, which no command here runs it with. Vite's may be there only for Vite. */
function isUnused({ code, place }: Process, answers: readonly Answer[]): boolean {
  const isAlike = ({ run }: Answer): boolean =>
    run.code?.kind === "tests" &&
    code?.kind === "tests" &&
    run.code.runner === code.runner &&
    (run.code.config === undefined
      ? run.code.folder === code.folder &&
        /^\.?[a-z]+(?:\.config)?\.\w+$/.test(baseName(place.file))
      : run.code.config === code.config);
  return !baseName(place.file).startsWith("vite.") && !answers.some(isAlike);
}

function imageRuns(registry: Registry): Process[] {
  return deployedProcesses(registry).filter(
    (run) => run.code?.kind === "tests" && rootOf(run) !== run,
  );
}
