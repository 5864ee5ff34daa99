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
import { readMatrix } from "./github-matrix.js";
import type { CiEnv, CiFacts, CiStep, GitHubJob, NamedScalars } from "./types.js";

/** The inputs through which actions that retry, or give a display, take a command. */
const COMMAND_INPUTS = /^(?:run|cmd|command|test[-_](?:script|command)|coverageCommand)$/;
const STEP_KEYS =
  /^(?:id|if|name|uses|run|working-directory|shell|with|env|continue-on-error|timeout-minutes|background|wait|wait-all|cancel)$/;
const SHELL = /^(?:\S*\/)?(?:(?:ba|z)?sh|pwsh|powershell|cmd)\b|^\$/;

const MATRIX_NAME = /\$\{\{\s*matrix\.([\w.-]+)\s*\}\}/g;
const RESULT_OF_JOB = /\bneeds(?:(?:\.|\[')([\w-]+)(?:'\])?\.result|\.\*|\s*\))|\bfailure\(\)/g;

/** A setting that a step may take from its job or its workflow. */
type Defaults = (name: string) => YamlScalar | undefined;

export function readWorkflow(lines: Lines, workflow: YamlNode): CiFacts {
  const jobs = entriesOf(get(workflow, "jobs")).filter(({ value }) => !isDisabled(value));
  const on = get(workflow, "on");
  return {
    kind: "workflow",
    jobs: jobs.map((job) => readJob(lines, workflow, job)),
    events: (on?.kind === "map" ? on.entries.map(({ key }) => key) : scalarsIn(on)).map(
      ({ value }) => value,
    ),
    inputs: namedScalars(lines, get(on, "workflow_call", "inputs"), "default"),
  };
}

export function readAction(lines: Lines, action: YamlNode): CiFacts {
  return {
    kind: "action",
    steps: readSteps(lines, get(action, "runs", "steps")),
    inputs: namedScalars(lines, get(action, "inputs"), "default"),
  };
}

function namedScalars(lines: Lines, map: YamlNode | undefined, ...path: string[]): NamedScalars {
  return Object.fromEntries(
    entriesOf(map).flatMap(({ key, value }) => {
      const scalar = scalarAt(value, ...path);
      return scalar ? [[key.value, excerptOf(lines, scalar)]] : [];
    }),
  );
}

/** What a pattern captures in the scalars at or below these nodes. */
function namesIn(nodes: readonly (YamlNode | undefined)[], pattern: RegExp): string[] {
  const texts = nodes.flatMap(scalarsIn).map(({ value }) => value);
  return [
    ...new Set(
      texts.flatMap((text) => Array.from(text.matchAll(pattern), ([, name = "*"]) => name)),
    ),
  ];
}

function readJob(lines: Lines, workflow: YamlNode, { key, value: job }: YamlEntry): GitHubJob {
  const defaults: Defaults = (name) =>
    scalarAt(job, "defaults", "run", name) ?? scalarAt(workflow, "defaults", "run", name);
  const [options, condition] = [scalarAt(job, "container", "options"), scalarAt(job, "if")];
  const used = [
    ...["runs-on", "with", "defaults", "env"].map((name) => get(job, name)),
    ...itemsOf(get(job, "steps")).flatMap((step) =>
      ["run", "working-directory", "with", "shell", "env"].map((name) => get(step, name)),
    ),
  ];
  const needs = scalarsIn(get(job, "needs")).map(({ value }) => value);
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
    inputs: get(job, "with") && namedScalars(lines, get(job, "with")),
    matrix: readMatrix(lines, get(job, "strategy", "matrix"), namesIn(used, MATRIX_NAME)),
    runsOn: scalarsIn(get(job, "runs-on")).map((label) => excerptOf(lines, label)),
    ...(get(job, "container") && { hasContainer: true }),
    ...(needs.length > 0 && { needs, resultsRead: namesIn([job], RESULT_OF_JOB) }),
    condition: condition && excerptOf(lines, condition),
    ...((get(job, "outputs") ?? get(job, "environment")) && { hasEffect: true }),
    ...(textAt(job, "continue-on-error") === "true" && { ignored: true }),
  };
}

function readSteps(
  lines: Lines,
  steps: YamlNode | undefined,
  defaults: Defaults = () => undefined,
): CiStep[] {
  const outcomesRead = namesIn([steps], /\bsteps\.([\w-]+)\.outcome/g);
  return itemsOf(steps)
    .filter((step) => !isDisabled(step))
    .flatMap((step) => (get(step, "parallel") ? itemsOf(get(step, "parallel")) : step))
    .map((step) => readStep(lines, step, defaults, outcomesRead));
}

function readStep(
  lines: Lines,
  step: YamlNode,
  defaults: Defaults,
  outcomesRead: readonly string[],
): CiStep {
  const run = scalarAt(step, "run");
  const inputs = get(step, "with");
  const isImage = usedBy(step)?.startsWith("docker://");
  const commands = run
    ? [run]
    : entriesOf(inputs).flatMap(({ key, value }) =>
        COMMAND_INPUTS.test(key.value) ||
        (key.value === "args" && isImage && !get(inputs, "entrypoint"))
          ? scalarsIn(value)
          : [],
      );
  const folder = run
    ? (scalarAt(step, "working-directory") ?? defaults("working-directory"))
    : scalarAt(inputs, "working-directory");
  const env = get(step, "env");
  const shell = scalarAt(step, "shell") ?? defaults("shell");
  // A later step may fail the job for it.
  const isHeard = outcomesRead.includes(textAt(step, "id") ?? "");
  return {
    ...lines.span(step.start, step.start),
    env: env && readEnv(lines, [env]),
    folder: folder && excerptOf(lines, folder),
    commands: commands.map((command) => excerptOf(lines, command)),
    uses: usedBy(step),
    inputs: inputs && namedScalars(lines, inputs),
    shell: run && shell && excerptOf(lines, shell),
    ...(get(step, "if") && { conditional: true }),
    ...(run && !SHELL.test(shell?.value ?? "sh") && { isProgram: true }),
    ...(entriesOf(step).some(({ key }) => !STEP_KEYS.test(key.value)) && { isUnknown: true }),
    ...(textAt(step, "continue-on-error") === "true" && !isHeard && { ignored: true }),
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
      ...(value.kind === "scalar" &&
        /\$\{\{\s*(?:matrix|inputs)\./.test(value.value) && { written: excerptOf(lines, value) }),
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
