// Every process that the project's files start. Each kind is built when it is first asked for.
import { isWorkflow } from "#formats/ci/jobs";
import { type KeyPlace, startOfFile } from "#sources/facts";
import { lazy } from "#support/lazy";
import { CLOSED, type Environment, opened, UNSET, withMentions } from "#tools/environment";
import { isHostFact } from "#tools/keys";
import { speaksOfTests } from "#tools/launch";
import { allPackages, type Package, packageOf } from "#tools/npm/packages";
import { scriptMode } from "#tools/npm/script-shell";
import { scriptsOf } from "#tools/npm/workspaces";
import { isOfOtherCi } from "#tools/other-ci";
import { textOf } from "#tools/texts";
import type { Registry } from "../registry.js";
import { unknownJob } from "./ci-file.js";
import { scriptName } from "./commands.js";
import { jobsOfWorkflow } from "./github.js";
import { jobsOfPipeline } from "./gitlab.js";
import { looksLikeSwitch } from "./key-kinds.js";
import { packageScript } from "./script.js";
import { composeService, serviceProcesses } from "./services.js";
import { newJob, shellOf } from "./shell.js";
import { rootOf, withDescendants, withFollowed } from "./tree.js";
import type { Job, Process } from "./types.js";
import { withUnfollowedLaunchers } from "./unfollowed.js";

const GITLAB_FILE = /^\.gitlab-ci\.ya?ml$/;

/** Of a person's shell, only what describes the machine is taken to be set. */
export const BY_HAND: Environment = (key) =>
  isHostFact(key) ? [{ state: "unknown", reason: "the machine may set it" }] : UNSET;

export function processesOf(registry: Registry): readonly Process[] {
  return registryOfProcesses(registry).memo(allProcesses);
}

/** The processes that get a key from this very line. */
export function processesGiven(registry: Registry, { key, file, start, via }: KeyPlace): Process[] {
  const isGiven = ({ environment }: Process): boolean =>
    environment(key).some(
      (supply) =>
        supply.state === "set" && supply.place.file === file && supply.place.start === start,
    );
  // A line reaches only what its own file starts, unless any command may load or run that file.
  const { ci, deployment } = registry.facts(file);
  const owner = via === "package-script" ? packageOf(registry, file) : undefined;
  const isShared = via === "dotenv" || via === "shell";
  const started = [
    ...(ci || isShared ? ciProcessesAt(registry, file) : []),
    ...(owner ? [owner] : isShared ? allPackages(registry) : []).flatMap((each) =>
      scriptProcesses(registry, each),
    ),
    ...(isShared || (deployment && !ci && !owner) ? deployedProcesses(registry) : []),
  ];
  return withDescendants(started, isGiven).filter(isGiven);
}

/** Services and image builds, and what they start. */
export function deployedProcesses(registry: Registry): readonly Process[] {
  return registryOfProcesses(registry).memo(buildDeployed);
}

/** CI jobs, and what they start. */
export function ciProcesses(registry: Registry): readonly Process[] {
  return registryOfProcesses(registry).memo(buildCi);
}

/**
 * Those of them that may have a line in this file. A workflow has only its own jobs', so typing in
 * one follows no other.
 */
export function ciProcessesAt(registry: Registry, file: string): readonly Process[] {
  return isWorkflow(file)
    ? withFollowed(registryOfProcesses(registry).memo(buildWorkflow, file))
    : ciProcesses(registry);
}

/** A package's scripts as a person starts them, and what they start. */
export function scriptProcesses(registry: Registry, owner: Package): readonly Process[] {
  return registryOfProcesses(registry).memo(buildScripts, owner);
}

export function allScriptProcesses(registry: Registry): Process[] {
  return allPackages(registry).flatMap((owner) => scriptProcesses(registry, owner));
}

/** Typing in a script seldom changes a process, so those of the saved files serve. */
export function registryOfProcesses(registry: Registry): Registry {
  return registry.memo(findRegistry);
}

function findRegistry(registry: Registry): Registry {
  const isEdited = registry.unsavedFiles.some(
    (file) => registry.hasMark(file, "format") || startsCommands(file),
  );
  return isEdited ? registry : registry.saved;
}

/** A file that holds commands, though it may hold no key and so be of no format. */
export function startsCommands(file: string): boolean {
  return /(?:^|\/)(?:package\.json|project\.json|(?:GNU)?[Mm]akefile|[^/]+\.mk)$/.test(file);
}

function allProcesses(registry: Registry): Process[] {
  const scripts = allScriptProcesses(registry);
  return withDescendants([...ciProcesses(registry), ...scripts, ...deployedProcesses(registry)]);
}

function buildDeployed(registry: Registry): Process[] {
  return withDescendants(
    serviceProcesses(registry),
    (process) => rootOf(process).kind === "service",
  );
}

function buildCi(registry: Registry): Process[] {
  const { files } = registry;
  return withFollowed([
    ...files.filter(isWorkflow).flatMap((file) => registry.memo(buildWorkflow, file)),
    ...files
      .filter((file) => GITLAB_FILE.test(file))
      .flatMap((file) => jobsOfPipeline(registry, [file], withServices(registry))),
    ...otherJobs(registry, files.filter(isOfOtherCi)),
  ]);
}

function buildWorkflow(registry: Registry, file: string): Process[] {
  return jobsOfWorkflow(registry, file, withServices(registry));
}

function withServices(registry: Registry): Partial<Job> {
  return { service: (from, name) => composeService(registry, from, name) };
}

/** One job stands for them all. Only a switch that nothing names is taken to be unset there. */
function otherJobs(registry: Registry, files: readonly string[]): Process[] {
  const file = files.find((each) => /\.ya?ml$|Jenkinsfile/.test(each)) ?? files[0];
  if (file === undefined) return [];
  const [place, reason] = [startOfFile(file), "livegate does not follow this CI service's files"];
  const provided = opened(CLOSED, reason, place, (key) => !looksLikeSwitch(key));
  // Any package script may be what they run.
  const scripts = allPackages(registry).flatMap((owner) => [...scriptsOf(owner).values()]);
  const text = lazy(() => [...files.map((each) => registry.text(each)), ...scripts].join());
  const environment = withMentions(withUnfollowedLaunchers(registry, provided), text, place);
  const mayTest = files.some((each) => speaksOfTests(textOf(registry, each))) ? "likely" : "opaque";
  return [unknownJob("a job", place, reason, environment, mayTest)];
}

function buildScripts(registry: Registry, owner: Package): Process[] {
  const roots = [...scriptsOf(owner)].map(([name, text]) => {
    const { script, place } = packageScript(registry, owner, name, text);
    const process: Process = {
      kind: "script",
      name: scriptName(owner, name),
      place,
      children: [],
      environment: BY_HAND,
    };
    const job = newJob(process, { byHand: BY_HAND });
    const shell = shellOf(registry, process, { cwd: owner.folder, mounts: [] }, job);
    ({ ...shell, mode: scriptMode(registry) }).run(script);
    return process;
  });
  return withFollowed(roots);
}
