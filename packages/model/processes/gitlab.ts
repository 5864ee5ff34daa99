import type { GitLabFile, GitLabJob } from "#formats/ci/types";
import { startOfFile } from "#sources/facts";
import { pathMatcher } from "#support/globs";
import type { Registry } from "../registry.js";
import { giveUp } from "./commands.js";
import { ANYTHING, type Environment, withMentions } from "./environment.js";
import { CiFile, providedBy } from "./files.js";
import type { Run } from "./runs.js";
import { followScript, newJob, type Shell } from "./shell.js";

const GITLAB = { name: "GitLab CI", flags: ["CI", "GITLAB_CI"], hidesSecrets: true };
const MAX_NESTING = 11;

interface Part {
  source: CiFile;
  facts: GitLabFile;
}

interface Definition {
  source: CiFile;
  job: GitLabJob;
}

export function runsOfPipeline(registry: Registry, file: string): Run[] {
  const sources = filesOfPipeline(registry, file);
  const parts = sources.flatMap((source): Part[] =>
    source.facts?.kind === "gitlab" ? [{ source, facts: source.facts }] : [],
  );
  const anything = [{ folder: "", environment: ANYTHING, at: startOfFile(file) }];
  if (parts.length < sources.length || parts.some(({ facts }) => facts.includesRemote)) {
    return anything;
  }
  const pipeline = new Pipeline(registry, parts);
  return pipeline.jobNames().flatMap((name) => pipeline.runsOf(name) ?? anything);
}

/** Included files come first, since the including one overrides them. */
function filesOfPipeline(registry: Registry, root: string): CiFile[] {
  const sources: CiFile[] = [];
  const files = new Set([root]);
  for (const file of files) {
    const source = new CiFile(registry, file);
    sources.unshift(source);
    const includes = source.facts?.kind === "gitlab" ? source.facts.includes : [];
    for (const included of includes.length > 0
      ? registry.files.filter(pathMatcher(includes))
      : []) {
      files.add(included);
    }
  }
  return sources;
}

class Pipeline {
  readonly #registry: Registry;
  readonly #parts: readonly Part[];
  readonly #definitions: readonly Definition[];

  constructor(registry: Registry, parts: readonly Part[]) {
    this.#registry = registry;
    this.#parts = parts;
    this.#definitions = parts.flatMap(({ source, facts }) =>
      facts.jobs.map((job) => ({ source, job })),
    );
  }

  jobNames(): string[] {
    const names = this.#definitions.map(({ job }) => job.name);
    return [...new Set(names)].filter((name) => !name.startsWith(".") && name !== "default");
  }

  /** Undefined if the job extends a template that is not here. */
  runsOf(name: string): Run[] | undefined {
    const layers = this.#layersOf(name, 0);
    const last = layers?.at(-1);
    if (!layers || !last) return undefined;
    const at = last.source.spot(last.job);
    let environment: Environment = providedBy(GITLAB, at);
    for (const { source, facts } of this.#parts)
      environment = source.withEnv(environment, facts.env);
    for (const { source, job } of layers) environment = source.withEnv(environment, job.env);
    const reports = this.#definitions.filter(({ job }) => job.exportsEnv);
    environment = withMentions(environment, () => reports.map(scriptText).join("\n"));
    const job = newJob(this.#registry, environment);
    // All of a job's lines run in one shell.
    const shell: Shell = { job, cwd: "", environment, step: at, trail: [] };
    this.#follow(shell, [...(this.#layersOf("default", 0) ?? []), ...layers], "before_script", 0);
    this.#follow(shell, layers, "script", 0);
    return job.runs;
  }

  /** The definitions that make up a job, weakest first. */
  #layersOf(name: string, depth: number): Definition[] | undefined {
    const own = this.#definitions.filter(({ job }) => job.name === name);
    if (own.length === 0 || depth > MAX_NESTING) return undefined;
    const layers: Definition[] = [];
    for (const parent of own.flatMap(({ job }) => job.extends)) {
      const inherited = this.#layersOf(parent, depth + 1);
      if (!inherited) return undefined;
      layers.push(...inherited);
    }
    return [...new Set([...layers, ...own])];
  }

  #follow(shell: Shell, layers: readonly Definition[], section: string, depth: number): void {
    const owner = layers.findLast(({ job }) => Object.hasOwn(job.sections, section));
    if (!owner || depth > MAX_NESTING) {
      if (depth === 0) return;
      // A `!reference` to something other than a script.
      shell.environment = ANYTHING;
      giveUp(shell, true);
      return;
    }
    for (const line of owner.job.sections[section] ?? []) {
      if ("form" in line) followScript(shell, owner.source.script(line));
      else if (shell.job.allowance-- > 0) {
        this.#follow(shell, this.#layersOf(line.job, 0) ?? [], line.section, depth + 1);
      }
    }
  }
}

function scriptText({ source, job }: Definition): string {
  const lines = Object.values(job.sections).flatMap((section = []) => section);
  return lines.map((line) => ("form" in line ? source.read(line) : "")).join("\n");
}
