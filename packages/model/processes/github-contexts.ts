// What `${{ matrix.x }}` and `${{ inputs.x }}` stand for, in each of the ways that a job is run.
import { isWorkflow } from "#formats/ci/jobs";
import type { GitHubJob, NamedScalars } from "#formats/ci/types";
import type { Registry } from "../registry.js";
import { CiFile } from "./ci-file.js";
import type { Script } from "./types.js";

/** The text of an expression such as `matrix.os`. Undefined if it is not known. */
export type ExpressionValues = (name: string) => string | undefined;

const EXPRESSION = /\$\{\{\s*([\w.-]+)\s*\}\}/g;
const MAX_CONTEXTS = 256;
const MAX_NESTING = 4;
const NOTHING_KNOWN: ExpressionValues = () => undefined;

export function contextsOfJob(source: CiFile, job: GitHubJob, depth = 0): ExpressionValues[] {
  const contexts = inputsOfWorkflow(source, depth).flatMap(
    (inputs) =>
      job.matrix?.map((row): ExpressionValues => (name) => {
        if (!name.startsWith("matrix.")) return inputs(name);
        const cell = row[name.slice("matrix.".length)];
        return cell === null ? undefined : cell ? source.read(cell) : "";
      }) ?? inputs,
  );
  return contexts.length > MAX_CONTEXTS ? [NOTHING_KNOWN] : contexts;
}

/** What a workflow or an action is given by its caller, or else has by default. */
export function inputsGiven(
  caller: CiFile,
  given: NamedScalars | undefined,
  context: ExpressionValues,
  callee: CiFile,
): ExpressionValues {
  const usual = callee.facts?.kind === "gitlab" ? undefined : callee.facts?.inputs;
  return (name) => {
    const [, input] = /^inputs\.(.+)/.exec(name) ?? [];
    if (input === undefined) return undefined;
    const [own, fallback] = [given?.[input], usual?.[input]];
    return own ? filledText(caller.read(own), context) : fallback ? callee.read(fallback) : "";
  };
}

function inputsOfWorkflow(source: CiFile, depth: number): ExpressionValues[] {
  const { registry, facts, file, text } = source;
  if (facts?.kind !== "workflow" || !text.includes("inputs.") || depth > MAX_NESTING)
    return [NOTHING_KNOWN];
  const called = callersOf(registry, file).flatMap(({ caller, job }) =>
    contextsOfJob(caller, job, depth + 1).map((context) =>
      inputsGiven(caller, job.inputs, context, source),
    ),
  );
  const hasNone = facts.events.some((event) => !/^workflow_(?:call|dispatch)$/.test(event));
  const isOpen = facts.events.includes("workflow_dispatch") || (called.length === 0 && !hasNone);
  const empty: ExpressionValues = (name) => (name.startsWith("inputs.") ? "" : undefined);
  return [...called, ...(hasNone ? [empty] : []), ...(isOpen ? [NOTHING_KNOWN] : [])];
}

/** The workflow of this repository that a job calls. It may name that with the repository's own name. */
export function calledWorkflow(registry: Registry, { uses = "" }: GitHubJob): string | undefined {
  const file = uses.replace(/^(?:\.|[^/]+\/[^/]+)\/(?=\.github\/)/, "");
  const { ci } = registry.facts(file);
  const isOurs =
    uses.startsWith("./") || (ci?.kind === "workflow" && ci.events.includes("workflow_call"));
  return isOurs ? file : undefined;
}

function callersOf(registry: Registry, file: string): { caller: CiFile; job: GitHubJob }[] {
  return registry
    .filesMarked("format")
    .filter(isWorkflow)
    .flatMap((each) => {
      const { ci } = registry.facts(each);
      const jobs =
        ci?.kind === "workflow"
          ? ci.jobs.filter((job) => calledWorkflow(registry, job) === file)
          : [];
      return jobs.map((job) => ({ caller: new CiFile(registry, each), job }));
    });
}

export function filledText(text: string, context: ExpressionValues): string {
  return text.replace(EXPRESSION, (whole, name: string) => context(name) ?? whole);
}

/** The script as GitHub hands it to the shell. What an expression put there has that expression's place. */
export function filledScript(script: Script, context: ExpressionValues): Script {
  const text = filledText(script.text, context);
  if (text === script.text) return script;
  return {
    text,
    placeAt(offset, name) {
      let shift = 0;
      for (const { 0: whole, 1: expression = "", index } of script.text.matchAll(EXPRESSION)) {
        const { length } = context(expression) ?? whole;
        if (offset + shift < index) break;
        if (offset + shift < index + length) return script.placeAt(index, whole);
        shift += whole.length - length;
      }
      return script.placeAt(offset + shift, name);
    },
  };
}
