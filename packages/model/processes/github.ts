import type { CiStep, GitHubJob } from "#formats/ci/types";
import { nameMatcher } from "#support/globs";
import { lazy } from "#support/lazy";
import { fileIn, isWithin } from "#support/paths";
import { speaksOfTests } from "#tools/invocations";
import type { Registry } from "../registry.js";
import { ANYTHING, eitherOf, type Environment, UNKNOWN, withMentions } from "./environment.js";
import { CiFile, providedBy } from "./files.js";
import type { Run } from "./runs.js";
import { followScript, type Job, newJob, type Shell } from "./shell.js";
import { joinPath } from "./workspace.js";

const GITHUB = { name: "GitHub Actions", flags: ["CI", "GITHUB_ACTIONS"], hidesSecrets: false };
const MAX_NESTING = 8;
/** A command from a matrix or an input may come with variables in front of it. */
const COMPUTED_COMMAND = /(?:^|&&|\benv)\s*\$\{\{/m;
/** Actions that put variables into later steps, by a pattern of their name. */
const EXPORTERS: [RegExp, (key: string) => boolean][] = [
  [
    /secret|vault|doppler|infisical|dotenv|(?<![a-z])env(?![a-z])|envfile|1password|ssm/i,
    () => true,
  ],
  [/^aws-actions\//, nameMatcher(["AWS_*"])],
  [/^google-github-actions\//, nameMatcher(["GOOGLE_*", "GCP_*", "GCLOUD_*", "CLOUDSDK_*"])],
  [/^azure\//i, nameMatcher(["AZURE_*", "KUBECONFIG"])],
  [/kind|k3s|k3d|minikube/, nameMatcher(["KUBECONFIG"])],
];

export function runsOfWorkflow(registry: Registry, file: string): Run[] {
  const source = new CiFile(registry, file);
  if (source.facts?.kind === "workflow") {
    return source.facts.jobs.flatMap((job) => runsOfJob(registry, source, job));
  }
  const isEmpty = !/^\s*[^\s#]/m.test(source.text());
  return isEmpty ? [] : [{ folder: "", environment: ANYTHING, at: source.spot() }];
}

function runsOfJob(registry: Registry, source: CiFile, facts: GitHubJob): Run[] {
  const at = source.spot(facts);
  // One of this repository's own is read like any other workflow, as it inherits no `env`.
  if (facts.uses !== undefined && !facts.uses.startsWith("./")) {
    const names = `${facts.name} ${facts.uses.replace(/.*\//, "")}`;
    const mayTest =
      speaksOfTests(names) || /(?<![a-z])(?:ci|node|nodejs|checks?|build)(?![a-z])/i.test(names);
    return mayTest ? [{ folder: "", environment: ANYTHING, at }] : [];
  }
  const job = newJob(registry, source.withEnv(providedBy(GITHUB, at), facts.env));
  followSteps(job, source, facts.steps, (base) => base, 0);
  return job.runs;
}

/** `around` adds the `env` of the steps that use the action that these steps are in. */
function followSteps(
  job: Job,
  source: CiFile,
  steps: readonly CiStep[],
  around: (base: Environment) => Environment,
  depth: number,
): void {
  for (const step of steps) {
    const own = (base: Environment): Environment => source.withEnv(around(base), step.env);
    const before = job.environment;
    const cwd = step.folder ? joinPath("", source.read(step.folder)) : "";
    const shell: Shell = { job, cwd, environment: own(before), step: source.spot(step), trail: [] };
    for (const script of step.commands.map((command) => source.script(command))) {
      if (COMPUTED_COMMAND.test(script.text)) {
        shell.environment = withMentions(shell.environment, source.text);
      }
      followScript(shell, script);
    }
    if (step.uses?.startsWith("./")) followAction(shell, step.uses, own, depth);
    else if (step.uses !== undefined) followRemoteAction(shell, source, step, step.uses);
    const after = job.environment;
    if (step.conditional && after !== before) {
      job.environment = eitherOf(after, before);
    }
  }
}

function followAction(
  { job, step }: Shell,
  uses: string,
  around: (base: Environment) => Environment,
  depth: number,
): void {
  const file = ["action.yml", "action.yaml"]
    .map((name) => fileIn(joinPath("", uses) ?? uses, name))
    .find((each) => job.registry.has(each));
  const source = file === undefined ? undefined : new CiFile(job.registry, file);
  const steps = source?.facts?.kind === "action" ? source.facts.steps : [];
  if (source && steps.length > 0 && depth < MAX_NESTING && job.allowance-- > 0) {
    followSteps(job, source, steps, around, depth + 1);
    return;
  }
  const { registry } = job;
  const code = (): string =>
    registry.files
      .filter((each) => isWithin(joinPath("", uses) ?? uses, each))
      .map((each) => registry.text(each))
      .join();
  // An action that is a program may export whatever it names.
  if (steps.length === 0) job.environment = withMentions(job.environment, lazy(code));
  job.runs.push(
    speaksOfTests(uses)
      ? { folder: "", environment: ANYTHING, at: step }
      : { folder: "", environment: around(job.environment), at: step, doubtful: true },
  );
}

function followRemoteAction(shell: Shell, source: CiFile, step: CiStep, uses: string): void {
  const { job, step: at } = shell;
  const inputs = (): string => (step.inputs ?? []).map((input) => source.read(input)).join("\n");
  const environment = withMentions(shell.environment, inputs);
  if (uses === "cypress-io/github-action") {
    job.runs.push({ runner: "cypress", folder: "", environment, at });
  } else if (
    /(?:jest|vitest|playwright|mocha)(?!.*(?:report|summary|comment|install))/.test(uses)
  ) {
    job.runs.push({ folder: "", environment, at, doubtful: true });
  }
  const before =
    step.inputs && /script|variable|export/.test(uses)
      ? withMentions(job.environment, inputs)
      : job.environment;
  const exports = EXPORTERS.find(([name]) => name.test(uses))?.[1];
  job.environment = exports ? (key) => (exports(key) ? UNKNOWN : before(key)) : before;
}
