import type { GitLabFile, GitLabJob } from "#formats/ci/types";
import { startOfFile } from "#sources/facts";
import { pathMatcher } from "#support/globs";
import { CLOSED, type Environment, opened, withDefaults, withOverrides } from "#tools/environment";
import { gitlabCi } from "#tools/gitlab-ci";
import type { Registry } from "../registry.js";
import { CiFile, mountsAt, providedBy, unknownJob } from "./ci-file.js";
import { newJob, shellOf } from "./shell.js";
import { giveUp } from "./start.js";
import type { Job, Process, Shell } from "./types.js";

const MAX_NESTING = 11;

interface Part {
  source: CiFile;
  facts: GitLabFile;
}

interface Definition {
  source: CiFile;
  job: GitLabJob;
}

/** `handed` is what the job that triggers a child pipeline passes on, which wins over the child's own. */
export function jobsOfPipeline(
  registry: Registry,
  files: readonly string[],
  more: Partial<Job>,
  handed = CLOSED,
  depth = 0,
): Process[] {
  const sources = withIncludes(registry, files, new Set());
  const parts = sources.flatMap((source): Part[] =>
    source.facts?.kind === "gitlab" ? [{ source, facts: source.facts }] : [],
  );
  const unknown = (reason: string): Process[] => [
    unknownJob("a pipeline", startOfFile(sources.at(-1)?.file ?? ".gitlab-ci.yml"), reason),
  ];
  if (parts.length === 0 || parts.length < sources.length || depth > 2)
    return unknown("a part of its pipeline cannot be read");
  const remote = parts.some(({ facts }) => facts.includesRemote)
    ? unknown("its pipeline includes a file from elsewhere")
    : [];

  const pipeline = new Pipeline(parts);
  const jobs = pipeline.jobNames().flatMap((name) => {
    const layers = pipeline.layersOf(name);
    const last = layers?.at(-1);
    if (!layers || !last) return unknown(`the job ${name} extends a template that is not here`);
    const own = pipeline.variablesOf(layers);
    const triggers = layers.findLast(({ job }) => job.triggers)?.job.triggers;
    const has = (flag: keyof GitLabJob): boolean => layers.some(({ job }) => job[flag]);
    if (triggers)
      return jobsOfPipeline(
        registry,
        triggers,
        more,
        has("keepsVariables") ? CLOSED : own,
        depth + 1,
      );
    if (has("isUnknown")) return unknown(`the job ${name} has a key that livegate does not know`);

    const place = last.source.place(last.job);
    const provided = withOverrides(providedBy(gitlabCi, place), remote[0]?.environment ?? CLOSED);
    const environment = withOverrides(withOverrides(provided, own), handed);
    const process: Process = {
      kind: "job",
      name: `job ${name}`,
      place,
      children: [],
      environment,
      muffle: has("ignored") ? { kind: "ignored", place } : undefined,
    };
    // All of a job's lines run in one shell.
    const shell = shellOf(
      registry,
      process,
      { cwd: "", mounts: mountsAt(gitlabCi.ci.workspace) },
      newJob(process, more),
    );
    shell.mode = { dialect: "bash", errexit: true, pipefail: true };
    pipeline.follow(shell, pipeline.withDefault(layers), "before_script");
    pipeline.follow(shell, layers, "script");
    return process;
  });
  return [...jobs, ...remote];
}

/** Weakest first: a file overrides those that it includes, and each of those the ones before it. */
function withIncludes(
  registry: Registry,
  patterns: readonly string[],
  seen: Set<string>,
): CiFile[] {
  return patterns
    .flatMap((pattern) =>
      registry.has(pattern) || pattern === ""
        ? pattern
        : registry.files.filter(pathMatcher([pattern])),
    )
    .flatMap((file) => {
      if (seen.has(file)) return [];
      seen.add(file);
      const source = new CiFile(registry, file);
      return [
        ...withIncludes(
          registry,
          source.facts?.kind === "gitlab" ? source.facts.includes : [],
          seen,
        ),
        source,
      ];
    });
}

class Pipeline {
  readonly #parts: readonly Part[];
  readonly #definitions: readonly Definition[];

  constructor(parts: readonly Part[]) {
    this.#parts = parts;
    this.#definitions = parts.flatMap(({ source, facts }) =>
      facts.jobs.map((job) => ({ source, job })),
    );
  }

  jobNames(): string[] {
    const names = this.#definitions.map(({ job }) => job.name);
    return [...new Set(names)].filter((name) => !name.startsWith(".") && name !== "default");
  }

  /** The definitions that make up a job, weakest first. Undefined if one is missing. */
  layersOf(name: string, depth = 0): Definition[] | undefined {
    const own = this.#definitions.filter(({ job }) => job.name === name);
    if (own.length === 0 || depth > MAX_NESTING) return undefined;
    const inherited = own
      .flatMap(({ job }) => job.extends)
      .map((parent) => this.layersOf(parent, depth + 1));
    return inherited.every((layers) => layers !== undefined)
      ? [...new Set([...inherited.flat(), ...own])]
      : undefined;
  }

  withDefault(layers: readonly Definition[]): Definition[] {
    const usual = layers.some(({ job }) => job.hasNoDefault) ? [] : this.layersOf("default");
    return [...(usual ?? []), ...layers];
  }

  variablesOf(layers: readonly Definition[]): Environment {
    const shared = this.#parts.reduce(
      (base, { source, facts }) => source.withEnv(base, facts.env),
      CLOSED,
    );
    const inherits = layers.findLast(({ job }) => job.inherits)?.job.inherits;
    let environment: Environment = (key) =>
      ((inherits?.includes(key) ?? true) ? shared : CLOSED)(key);
    for (const { source, job } of this.withDefault(layers)) {
      environment = source.withEnv(environment, job.env);
      for (const name of job.env.references ?? []) {
        const referenced = this.layersOf(name);
        if (!referenced)
          environment = opened(
            environment,
            `it refers to ${name}, which livegate does not follow`,
            source.place(job),
          );
        for (const other of referenced ?? [])
          environment = other.source.withEnv(environment, other.job.env, true);
      }
    }
    const report = this.#definitions.find(({ job }) => job.exportsEnv);
    if (!report) return environment;
    return withDefaults(
      environment,
      opened(CLOSED, "another job's dotenv report may set it", report.source.place(report.job)),
    );
  }

  follow(shell: Shell, layers: readonly Definition[], section: string, depth = 0): void {
    const owner = layers.findLast(({ job }) => Object.hasOwn(job.sections, section));
    if (!owner || depth > MAX_NESTING) {
      if (depth > 0)
        giveUp(shell, shell.process.place, "a !reference leads to something other than a script");
      return;
    }
    for (const line of owner.job.sections[section] ?? []) {
      if ("form" in line) shell.run(owner.source.script(line));
      else if (shell.job.allowance-- > 0)
        this.follow(shell, this.layersOf(line.job) ?? [], line.section, depth + 1);
    }
  }
}
