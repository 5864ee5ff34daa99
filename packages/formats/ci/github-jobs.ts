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
import { isIdle } from "./idle.js";
import type { CiEnv, CiFacts, CiStep, GitHubJob } from "./types.js";

/** The inputs through which actions that retry, or give a display, take a command. */
const COMMAND_INPUTS = /^(?:run|cmd|command|test[-_](?:script|command)|coverageCommand)$/;
const DEFAULT_FOLDER = ["defaults", "run", "working-directory"];

export function readWorkflow(lines: Lines, workflow: YamlNode): CiFacts {
  const jobs = entriesOf(get(workflow, "jobs")).filter(({ value }) => !isDisabled(value));
  return { kind: "workflow", jobs: jobs.map((job) => readJob(lines, workflow, job)) };
}

export function readAction(lines: Lines, action: YamlNode): CiFacts {
  return { kind: "action", steps: readSteps(lines, get(action, "runs", "steps")) };
}

function readJob(lines: Lines, workflow: YamlNode, { key, value: job }: YamlEntry): GitHubJob {
  const folder = scalarAt(job, ...DEFAULT_FOLDER) ?? scalarAt(workflow, ...DEFAULT_FOLDER);
  return {
    name: key.value,
    ...lines.span(key.start, key.end),
    env: readEnv(lines, [get(job, "container", "env"), get(workflow, "env"), get(job, "env")]),
    steps: readSteps(lines, get(job, "steps"), folder),
    uses: usedBy(job),
  };
}

function readSteps(lines: Lines, steps: YamlNode | undefined, folder?: YamlScalar): CiStep[] {
  return itemsOf(steps)
    .filter(
      (step) => !isDisabled(step) && (get(step, "uses") ?? !isIdle(textAt(step, "run") ?? "")),
    )
    .map((step) => readStep(lines, step, folder));
}

function readStep(lines: Lines, step: YamlNode, jobFolder: YamlScalar | undefined): CiStep {
  const run = scalarAt(step, "run");
  const inputs = get(step, "with");
  const commands = run
    ? [run]
    : entriesOf(inputs).flatMap(({ key, value }) =>
        COMMAND_INPUTS.test(key.value) ? scalarsIn(value) : [],
      );
  const folder = run
    ? (scalarAt(step, "working-directory") ?? jobFolder)
    : scalarAt(inputs, "working-directory");
  const env = get(step, "env");
  return {
    ...lines.span(step.start, step.start),
    env: env && readEnv(lines, [env]),
    folder: folder && excerptOf(lines, folder),
    commands: commands.map((command) => excerptOf(lines, command)),
    uses: usedBy(step),
    inputs: inputs && scalarsIn(inputs).map((input) => excerptOf(lines, input)),
    ...(get(step, "if") && { conditional: true }),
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
    };
  });
  const isComputed = maps.some((map) => map?.kind === "scalar" && !map.isNull);
  return { variables, ...(isComputed && { open: true }) };
}

function usedBy(node: YamlNode): string | undefined {
  return textAt(node, "uses")?.replace(/@[^/]*$/, "");
}

function isDisabled(node: YamlNode): boolean {
  return /^(?:false|\$\{\{\s*false\s*\}\})$/.test(textAt(node, "if") ?? "");
}
