import type { Lines } from "#support/lines";
import {
  entriesOf,
  get,
  itemsOf,
  scalarAt,
  scalarsIn,
  textAt,
  type YamlEntry,
  type YamlNode,
  type YamlScalar,
} from "../yaml/nodes.js";
import { excerptOf } from "./excerpts.js";
import type { CiEnv, CiFacts, CiStep, GitHubJob } from "./types.js";

/** The inputs through which actions that retry, or give a display, take a command. */
const COMMAND_INPUTS = /^(?:run|cmd|command|test[-_](?:script|command)|coverageCommand)$/;
const STEP_KEYS =
  /^(?:id|if|name|uses|run|working-directory|shell|with|env|continue-on-error|timeout-minutes|background|wait|wait-all|cancel)$/;
const SHELL = /^(?:\S*\/)?(?:(?:ba|z)?sh|pwsh|powershell|cmd)\b|^\$/;

/** A setting that a step may take from its job or its workflow. */
type Defaults = (name: string) => YamlScalar | undefined;

export function readWorkflow(lines: Lines, workflow: YamlNode): CiFacts {
  const jobs = entriesOf(get(workflow, "jobs")).filter(({ value }) => !isDisabled(value));
  return { kind: "workflow", jobs: jobs.map((job) => readJob(lines, workflow, job)) };
}

export function readAction(lines: Lines, action: YamlNode): CiFacts {
  return { kind: "action", steps: readSteps(lines, get(action, "runs", "steps")) };
}

function readJob(lines: Lines, workflow: YamlNode, { key, value: job }: YamlEntry): GitHubJob {
  const defaults: Defaults = (name) =>
    scalarAt(job, "defaults", "run", name) ?? scalarAt(workflow, "defaults", "run", name);
  const options = scalarAt(job, "container", "options");
  return {
    name: key.value,
    ...lines.span(key.start, key.end),
    env: readEnv(lines, [get(job, "container", "env"), get(workflow, "env"), get(job, "env")]),
    steps: readSteps(lines, get(job, "steps"), defaults),
    options: options && excerptOf(lines, options),
    ...(scalarsIn(get(job, "runs-on")).some(({ value }) => value === "self-hosted") && {
      isSelfHosted: true,
    }),
    uses: usedBy(job),
  };
}

function readSteps(
  lines: Lines,
  steps: YamlNode | undefined,
  defaults: Defaults = () => undefined,
): CiStep[] {
  return itemsOf(steps)
    .filter((step) => !isDisabled(step))
    .flatMap((step) => (get(step, "parallel") ? itemsOf(get(step, "parallel")) : step))
    .map((step) => readStep(lines, step, defaults));
}

function readStep(lines: Lines, step: YamlNode, defaults: Defaults): CiStep {
  const run = scalarAt(step, "run");
  const inputs = get(step, "with");
  const commands = run
    ? [run]
    : entriesOf(inputs).flatMap(({ key, value }) =>
        COMMAND_INPUTS.test(key.value) ? scalarsIn(value) : [],
      );
  const folder = run
    ? (scalarAt(step, "working-directory") ?? defaults("working-directory"))
    : scalarAt(inputs, "working-directory");
  const env = get(step, "env");
  const shell = (scalarAt(step, "shell") ?? defaults("shell"))?.value ?? "sh";
  return {
    ...lines.span(step.start, step.start),
    env: env && readEnv(lines, [env]),
    folder: folder && excerptOf(lines, folder),
    commands: commands.map((command) => excerptOf(lines, command)),
    uses: usedBy(step),
    inputs: inputs && scalarsIn(inputs).map((input) => excerptOf(lines, input)),
    ...(get(step, "if") && { conditional: true }),
    ...(run && !SHELL.test(shell) && { isProgram: true }),
    ...(entriesOf(step).some(({ key }) => !STEP_KEYS.test(key.value)) && { isUnknown: true }),
    ...(textAt(step, "continue-on-error") === "true" && { ignored: true }),
  };
}

/** Later maps win. */
function readEnv(lines: Lines, maps: (YamlNode | undefined)[]): CiEnv {
  const variables = maps.flatMap(entriesOf).map(({ key, value }) => {
    const isKnown = value.kind === "scalar" && !value.value.includes("${{");
    return {
      key: key.value,
      ...lines.span(key.start, key.end),
      ...(isKnown && { value: excerptOf(lines, value) }),
      from: /^\$\{\{\s*(?:secrets|vars)\.(\w+)\s*\}\}$/.exec(textAt(value) ?? "")?.[1],
    };
  });
  const isComputed = maps.some((map) => map?.kind === "scalar" && !map.isNull);
  return { variables, ...(isComputed && { open: true }) };
}

/** `$/` and `./` both start a path in this repository. */
function usedBy(node: YamlNode): string | undefined {
  return textAt(node, "uses")
    ?.replace(/@[^/]*$/, "")
    .replace(/^\$\//, "./");
}

function isDisabled(node: YamlNode): boolean {
  return /^(?:false|\$\{\{\s*false\s*\}\})$/.test(textAt(node, "if") ?? "");
}
