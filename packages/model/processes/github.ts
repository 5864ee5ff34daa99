import type { CiStep, GitHubJob, ScalarSpan } from "#formats/ci/types";
import { modeOfInterpreter } from "#formats/shell/modes";
import { fileIn, isWithin } from "#support/paths";
import { commandOfCypressAction } from "#tools/cypress";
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
import { textOf } from "#tools/texts";
import { isFolder } from "../folders.js";
import type { Registry } from "../registry.js";
import { CiFile, mountsAt, providedBy, unknownJob } from "./ci-file.js";
import {
  calledWorkflow,
  contextsOfJob,
  type ExpressionValues,
  filledScript,
  filledText,
  inputsGiven,
} from "./github-contexts.js";
import { noteJudging } from "./results.js";
import { resolvePath } from "./script.js";
import { newJob, shellOf } from "./shell.js";
import { giveUp, startUnknown } from "./start.js";
import { lineageOf, startChild } from "./tree.js";
import type { Job, Process, Shell } from "./types.js";
import { noteExportsIn } from "./writes.js";

/** A command from a matrix or an input may come with variables in front of it. */
const COMPUTED_COMMAND = /(?:^|&&|\benv)\s*\$\{\{(?!\s*github\.)/m;
const MAY_TEST = /(?<![a-z])(?:ci|node|nodejs|checks?|build)(?![a-z])/i;

/** Adds the `env` of a step, and of the steps that use the action that it is in. */
type Layer = (base: Environment) => Environment;

/** One of the ways in which a job is run. */
interface Setup {
  context: ExpressionValues;
  /** The command line of a step that names no shell. */
  usualShell: string;
}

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
  if (facts.uses !== undefined && calledWorkflow(source.registry, facts) === undefined) {
    const names = `${facts.name} ${facts.uses.replace(/.*\//, "")}`;
    const mayTest =
      speaksOfTests(names) || /\b(?:ci|node|nodejs)\b/i.test(names) ? "likely" : "opaque";
    return speaksOfTests(names) || MAY_TEST.test(names)
      ? [unknownJob(name, place, "its workflow is in another repository", undefined, mayTest)]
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
    muffle: facts.ignored && { kind: "ignored", place },
  };
  const location = {
    cwd: "",
    mounts: mountsAt([...githubActions.ci.workspace, ...checkoutPaths(source, facts)]),
  };
  const contexts = contextsOfJob(source, facts).map((context): Setup => {
    const machine = (facts.runsOn ?? []).map((label) => filledText(source.read(label), context));
    const isWindows = machine.some((label) => /^windows/i.test(label));
    return { context, usualShell: isWindows ? "pwsh" : facts.hasContainer ? "sh -e" : "bash -e" };
  });
  const shell = shellOf(source.registry, process, location, newJob(process, more));
  followSteps(shell, source, facts.steps, (base) => base, contexts);
  return [process];
}

/** The ways to name the folder that a job checks this repository out into, if it asks for one. */
function checkoutPaths(source: CiFile, { steps }: GitHubJob): string[] {
  return steps
    .filter(({ uses, inputs }) => uses === "actions/checkout" && !inputs?.repository)
    .flatMap(({ inputs }) => (inputs?.path ? source.read(inputs.path).replace(/^\.\//, "") : []))
    .filter((path) => /^\w[\w./-]*$/.test(path) && !isFolder(source.registry, path))
    .flatMap((path) => [
      path,
      `./${path}`,
      ...githubActions.ci.workspace.map((root) => `${root}/${path}`),
    ]);
}

function followSteps(
  outer: Shell,
  source: CiFile,
  steps: readonly CiStep[],
  around: Layer,
  setups: readonly Setup[],
): void {
  const { job } = outer;
  for (const step of steps) {
    const before = job.environment;
    const own: Layer = (base) => source.withEnv(around(base), step.env);
    const variants = variantsOf(source, step, own(before), setups);
    const after = variants.map((setup) => {
      job.environment = before;
      // Its `if` may keep some of them from running.
      const isConditional =
        outer.isConditional === true || (step.conditional && variants.length > 1);
      followStep({ ...outer, isConditional }, source, step, own, setup);
      return job.environment;
    });
    job.environment = [...new Set([...after, ...(step.conditional ? [before] : [])])].reduce(
      eitherOf,
    );
  }
}

/** The setups in which a step does different things. */
function variantsOf(
  source: CiFile,
  step: CiStep,
  environment: Environment,
  setups: readonly Setup[],
): readonly Setup[] {
  if (setups.length === 1) return setups;
  const inputs = step.uses?.startsWith("./") ? Object.values(step.inputs ?? {}) : [];
  const texts = [step.folder, step.shell, ...step.commands, ...inputs].flatMap((each) =>
    each ? source.read(each) : [],
  );
  texts.push(...valuesUsed(environment, texts.join()).values());
  const hasUsualShell = step.commands.length > 0 && !step.shell;
  const identity = ({ context, usualShell }: Setup): string =>
    [...texts.map((text) => filledText(text, context)), hasUsualShell && usualShell].join("\0");
  return [...new Map(setups.map((setup) => [identity(setup), setup])).values()];
}

/** What the workflow writes for each variable that a script uses, where that is all that it can be. */
function valuesUsed(environment: Environment, text: string): Map<string, string> {
  const keys = new Set(Array.from(text.matchAll(/\$\{?([A-Z]\w*)/g), ([, key = ""]) => key));
  return new Map(
    [...keys].flatMap((key) => {
      const [only, another] = environment(key);
      const value = only?.state === "set" && !another ? (only.value ?? only.written) : undefined;
      return value === undefined ? [] : [[key, value] as const];
    }),
  );
}

function followStep(outer: Shell, source: CiFile, step: CiStep, own: Layer, setup: Setup): void {
  const { job } = outer;
  const [given, place] = [own(job.environment), source.place(step)];
  const startUp = given("BASH_ENV").find(isGiven);
  const environment = startUp
    ? opened(given, "BASH_ENV names a script that may set it", startUp.place)
    : given;
  const context: ExpressionValues = (name) => {
    const [only, another] = name.startsWith("env.") ? environment(name.slice("env.".length)) : [];
    return only?.state === "set" && !another ? only.value : setup.context(name);
  };
  const read = (excerpt: ScalarSpan | undefined): string | undefined =>
    excerpt && filledText(source.read(excerpt), context);
  const process = startChild(outer.process, {
    kind: "step",
    name: step.uses === undefined ? "step" : `step ${step.uses}`,
    place,
    environment,
    muffle: step.ignored && { kind: "ignored", place },
  });
  const cwd = resolvePath({ ...outer, cwd: "" }, read(step.folder) ?? ".");
  // The machine that a step with an `if` is kept from is most likely the odd one.
  const isUnsure =
    step.uses !== undefined ||
    startUp !== undefined ||
    (outer.isConditional && !step.shell && setup.usualShell === "pwsh");
  const mode = modeOfInterpreter(isUnsure ? "" : (shellLine(read(step.shell)) ?? setup.usualShell));
  const shell = { ...outer, process, cwd, environment, mode };
  for (const script of step.commands.map((command) =>
    filledScript(source.script(command), context),
  )) {
    if (step.isProgram) {
      noteExportsIn(shell, () => script.text, place);
      shell.environment = withMentions(environment, () => script.text, place);
      const reason = "livegate reads only steps that are shell scripts";
      startUnknown(shell, "a program", place, reason, likelihoodOfTests(script.text));
      continue;
    }
    if (COMPUTED_COMMAND.test(script.text))
      shell.environment = withMentions(shell.environment, () => source.text, place);
    const used = [...valuesUsed(environment, script.text)];
    shell.variables = new Map(used.map(([key, value]) => [key, [filledText(value, context)]]));
    shell.run(script);
    process.exports = eitherOf(shell.environment, job.environment);
  }
  if (step.uses?.startsWith("./"))
    followAction(shell, step.uses, own, (action) => ({
      ...setup,
      context: inputsGiven(source, step.inputs, context, action),
    }));
  else if (step.uses !== undefined) followRemoteAction(shell, source, step, step.uses, read);
  if (step.isUnknown) {
    giveUp(shell, place, "a step has a key that livegate does not know");
    job.environment = opened(
      job.environment,
      "an earlier step has a key that livegate does not know",
      place,
    );
  }
}

/** The command line that GitHub makes of a step's `shell`. */
function shellLine(written: string | undefined): string | undefined {
  if (written === "bash") return "bash -eo pipefail";
  return written === "sh" ? "sh -e" : written;
}

function followAction(
  shell: Shell,
  uses: string,
  around: Layer,
  setupOf: (action: CiFile) => Setup,
): void {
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
      followSteps({ ...shell, mounts }, source, steps, around, [setupOf(source)]);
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

function followRemoteAction(
  shell: Shell,
  source: CiFile,
  step: CiStep,
  uses: string,
  read: (excerpt: ScalarSpan | undefined) => string | undefined,
): void {
  const { job, process } = shell;
  const { place } = process;
  const inputs = (): string =>
    Object.values(step.inputs ?? {})
      .flatMap((input) => (input ? source.read(input) : []))
      .join("\n");
  const environment = withMentions(shell.environment, inputs, place);
  const role = roleOfAction(uses);
  if (job.losses.length > 0) noteJudging(job, inputs());
  if (role === undefined)
    process.code = step.commands.length > 0 ? undefined : { kind: "foreign", name: uses };
  else if (role === "cypress") {
    const text = commandOfCypressAction((name) => read(step.inputs?.[name]));
    if (step.commands.length === 0) ({ ...shell, environment }).run({ text, placeAt: () => place });
  } else {
    noteExportsIn(shell, inputs, place);
    startUnknown(
      { ...shell, environment },
      uses,
      place,
      `livegate does not know what ${uses} runs`,
      role === "tests" ? "likely" : undefined,
    );
  }
  job.environment = withDefaults(
    job.environment,
    opened(CLOSED, `the action ${uses} may set it`, place, keysLeftBy(uses)),
  );
}
