// Every command in CI that may run tests, and which of them may run a given test.
import type { TestFile } from "#checks/gates/test-file";
import { isWorkflow } from "#formats/ci/jobs";
import type { Runner } from "#languages/javascript/test-calls";
import { startOfFile } from "#sources/facts";
import { pathMatcher } from "#support/globs";
import { isWithin } from "#support/paths";
import { isHostFact } from "#tools/keys";
import { allPackages } from "#tools/npm/packages";
import type { Registry } from "../registry.js";
import { type Environment, UNKNOWN, UNSET } from "./environment.js";
import { runsOfWorkflow } from "./github.js";
import { runsOfPipeline } from "./gitlab.js";
import { withOtherLaunchers } from "./other-launchers.js";
import { isOfOtherService, runsOfOtherServices } from "./other-services.js";
import type { Run } from "./runs.js";
import { newJob } from "./shell.js";
import { followPackageScript } from "./tasks.js";
import { scriptsOf, scriptTextOf } from "./workspace.js";

const GITLAB_FILE = /^\.gitlab-ci\.ya?ml$/;
const LOADS_ENV = /dotenv|env-file|env-cmd/;
/** The runners that give tests their functions as globals. */
const WITH_GLOBALS: readonly Runner[] = ["vitest", "jest", "mocha", "bun", "cypress"];

export function hasCi(registry: Registry): boolean {
  return registry.saved.memo(ciFiles).length > 0;
}

export function ciRunsOf(registry: Registry, test: TestFile): Run[] {
  // While a test is being edited, what CI does stays as it was saved.
  const { saved } = registry;
  const isSaved = saved.memo(ciFiles).every((file) => registry.facts(file) === saved.facts(file));
  return (isSaved ? saved : registry).memo(allRuns).filter((run) => mayRun(run, test));
}

/** The ways to run a test by hand with one of these keys set, and the way with none. */
export function localEnvironments(
  registry: Registry,
  test: TestFile,
  keys: readonly string[],
): Environment[] {
  const bare: Environment = (key) => (isHostFact(key) ? UNKNOWN : UNSET);
  const job = newJob(registry, bare);
  for (const owner of allPackages(registry)) {
    const text = scriptTextOf(owner);
    if (!keys.some((key) => text.includes(key)) && !LOADS_ENV.test(text)) continue;
    const step = startOfFile(test.file);
    for (const name of scriptsOf(owner).keys()) {
      followPackageScript(
        { job, cwd: owner.folder, environment: bare, step, trail: [] },
        owner,
        name,
      );
    }
  }
  const scripted = job.runs.filter((run) => mayRun(run, test)).map((run) => run.environment);
  return [withOtherLaunchers(registry, bare), ...scripted];
}

function ciFiles(registry: Registry): string[] {
  return registry.files.filter(
    (file) => isWorkflow(file) || GITLAB_FILE.test(file) || isOfOtherService(file),
  );
}

function allRuns(registry: Registry): Run[] {
  const files = registry.memo(ciFiles);
  return [
    ...files.filter(isWorkflow).flatMap((file) => runsOfWorkflow(registry, file)),
    ...files
      .filter((file) => GITLAB_FILE.test(file))
      .flatMap((file) => runsOfPipeline(registry, file)),
    ...runsOfOtherServices(registry, files.filter(isOfOtherService)),
  ];
}

function mayRun({ runner, folder, paths }: Run, test: TestFile): boolean {
  if (runner && !canRun(runner, test)) return false;
  // A helper's gate applies to tests in any folder.
  if (test.isHelper) return true;
  return isWithin(folder, test.file) && (paths?.some((path) => isPicked(test.file, path)) ?? true);
}

function canRun(runner: Runner, test: TestFile): boolean {
  if (test.runner)
    return runner === test.runner || (runner === "bun" && test.runner !== "playwright");
  return test.isHelper || test.importsRunner || WITH_GLOBALS.includes(runner);
}

/** Most runners take a path as a part of the file's name. */
function isPicked(file: string, path: string): boolean {
  if (/[*{]/.test(path)) return pathMatcher([`**/${path}`])(file);
  return file.includes(path.replace(/\.[cm]?[jt]sx?$/, ""));
}
