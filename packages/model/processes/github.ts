import type { CiStep, GitHubJob } from "#formats/ci/types";
import { fileIn, isWithin } from "#support/paths";
import {
  CLOSED,
  eitherOf,
  type Environment,
  isGiven,
  opened,
  withDefaults,
  withMentions,
} from "#tools/environment";
import { ACTION_FOLDER, githubActions, keysLeftBy, roleOfAction } from "#tools/github-actions";
import { likelihoodOfTests, speaksOfTests } from "#tools/launch";
import type { Registry } from "../registry.js";
import { textOf } from "../texts.js";
import { CiFile, mountsAt, providedBy, unknownJob } from "./ci-file.js";
import { giveUp, startUnknown } from "./commands.js";
import { resolvePath } from "./script.js";
import { newJob, shellOf } from "./shell.js";
import { lineageOf, startChild } from "./tree.js";
import type { Job, Process, Shell } from "./types.js";
import { noteExportsIn } from "./writes.js";

/** A command from a matrix or an input may come with variables in front of it. */
const COMPUTED_COMMAND = /(?:^|&&|\benv)\s*\$\{\{(?!\s*github\.)/m;
const MAY_TEST = /(?<![a-z])(?:ci|node|nodejs|checks?|build)(?![a-z])/i;

/** Adds the `env` of a step, and of the steps that use the action that it is in. */
type Layer = (base: Environment) => Environment;

export function jobsOfWorkflow(registry: Registry, file: string, more: Partial<Job>): Process[] {
  const source = new CiFile(registry, file);
  if (source.facts?.kind === "workflow")
    return source.facts.jobs.flatMap((job) => jobOf(source, job, more));
  const isEmpty = !/^\s*[^\s#]/m.test(source.text);
  return isEmpty ? [] : [unknownJob("a workflow", source.place(), "its workflow cannot be read")];
}

function jobOf(source: CiFile, facts: GitHubJob, more: Partial<Job>): Process[] {
  const [name, place] = [`job ${facts.name}`, source.place(facts)];
  // One of this repository's own is read like any other workflow, as it inherits no `env`.
  if (facts.uses !== undefined && !facts.uses.startsWith("./")) {
    const names = `${facts.name} ${facts.uses.replace(/.*\//, "")}`;
    return speaksOfTests(names) || MAY_TEST.test(names)
      ? [unknownJob(name, place, "its workflow is in another repository")]
      : [];
  }
  let base = providedBy(githubActions, place);
  const options = facts.options ? source.read(facts.options) : "";
  if (facts.isSelfHosted)
    base = withDefaults(base, opened(CLOSED, "a self-hosted runner may set it", place));
  base = options.includes("--env-file")
    ? opened(base, "its container loads an env file", place)
    : withMentions(base, () => options, place);
  const process: Process = {
    kind: "job",
    name,
    place,
    children: [],
    environment: source.withEnv(base, facts.env),
  };
  const location = { cwd: "", mounts: mountsAt(githubActions.ci.workspace) };
  followSteps(
    shellOf(source.registry, process, location, newJob(process, more)),
    source,
    facts.steps,
    (base) => base,
  );
  return [process];
}

function followSteps(outer: Shell, source: CiFile, steps: readonly CiStep[], around: Layer): void {
  const { job } = outer;
  for (const step of steps) {
    const own: Layer = (base) => source.withEnv(around(base), step.env);
    const [before, place] = [job.environment, source.place(step)];
    const startUp = own(before)("BASH_ENV").find(isGiven);
    const environment = startUp
      ? opened(own(before), "BASH_ENV names a script that may set it", startUp.place)
      : own(before);
    const name = step.uses === undefined ? "step" : `step ${step.uses}`;
    const process = startChild(outer.process, {
      kind: "step",
      name,
      place,
      environment,
      ignored: step.ignored,
    });
    const cwd = resolvePath({ ...outer, cwd: "" }, step.folder ? source.read(step.folder) : ".");
    const shell = { ...outer, process, cwd, environment };
    for (const script of step.commands.map((command) => source.script(command))) {
      if (step.isProgram) {
        noteExportsIn(shell, () => script.text, place);
        shell.environment = withMentions(environment, () => script.text, place);
        startUnknown(
          shell,
          "a program",
          place,
          "livegate reads only steps that are shell scripts",
          likelihoodOfTests(script.text),
        );
        continue;
      }
      if (COMPUTED_COMMAND.test(script.text))
        shell.environment = withMentions(shell.environment, () => source.text, place);
      shell.run(script);
      process.exports = eitherOf(shell.environment, job.environment);
    }
    if (step.uses?.startsWith("./")) followAction(shell, step.uses, own);
    else if (step.uses !== undefined) followRemoteAction(shell, source, step, step.uses);
    if (step.isUnknown) {
      giveUp(shell, place, "a step has a key that livegate does not know");
      job.environment = opened(
        job.environment,
        "an earlier step has a key that livegate does not know",
        place,
      );
    }
    if (step.conditional && job.environment !== before)
      job.environment = eitherOf(job.environment, before);
  }
}

function followAction(shell: Shell, uses: string, around: Layer): void {
  const { registry, job, process } = shell;
  const folder = resolvePath({ cwd: "", mounts: [] }, uses) ?? uses;
  const file = ["action.yml", "action.yaml"]
    .map((name) => fileIn(folder, name))
    .find((each) => registry.has(each));
  const source = file === undefined ? undefined : new CiFile(registry, file);
  const steps = source?.facts?.kind === "action" ? source.facts.steps : [];
  if (source && steps.length > 0) {
    const isInItself = lineageOf(process).some(({ place }) => place.file === file);
    const mounts = [...shell.mounts, ...mountsAt(ACTION_FOLDER, folder)];
    if (!isInItself && job.allowance-- > 0)
      followSteps({ ...shell, mounts }, source, steps, around);
    return;
  }
  const reason = `livegate does not follow the action ${uses}`;
  const code = (): string =>
    registry.files
      .filter((each) => isWithin(folder, each))
      .map((each) => textOf(registry, each))
      .join();
  if (source) noteExportsIn(shell, code, process.place);
  else job.environment = withDefaults(job.environment, opened(CLOSED, reason, process.place));
  if (speaksOfTests(uses)) giveUp(shell, process.place, reason);
  else startUnknown(shell, uses, process.place, reason, "possibly");
}

function followRemoteAction(shell: Shell, source: CiFile, step: CiStep, uses: string): void {
  const { job, process } = shell;
  const { place } = process;
  const inputs = (): string => (step.inputs ?? []).map((input) => source.read(input)).join("\n");
  const environment = withMentions(shell.environment, inputs, place);
  const role = roleOfAction(uses);
  if (role === undefined)
    process.code = step.commands.length > 0 ? undefined : { kind: "foreign", name: uses };
  else if (role === "script" || role === "tests") {
    noteExportsIn(shell, inputs, place);
    startUnknown(
      { ...shell, environment },
      uses,
      place,
      `livegate does not know what ${uses} runs`,
      role === "tests" ? "possibly" : undefined,
    );
  } else {
    const code = { kind: "tests", runner: role, args: [], folder: "", isPartial: true } as const;
    startChild(process, { kind: "program", name: role, place, environment, code });
  }
  job.environment = withDefaults(
    job.environment,
    opened(CLOSED, `the action ${uses} may set it`, place, keysLeftBy(uses)),
  );
}
