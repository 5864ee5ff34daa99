// The structure of CI files. It is cached, so a value or a command appears only as its place.
import type { Span } from "#sources/facts";

/** Where a YAML scalar is, and how to turn that source back into its text. */
export interface ScalarSpan extends Span {
  form: "verbatim" | "indented" | "folded" | "yaml";
}

/** The span covers the name. */
export interface CiVariable extends Span {
  key: string;
  /** Absent if it is a secret or an expression, or otherwise not known before the job runs. */
  value?: ScalarSpan;
  /** A value that a matrix or an input fills in. */
  written?: ScalarSpan;
  /** The secret or variable of the repository that is its whole value. */
  from?: string;
}

export interface CiEnv {
  variables: CiVariable[];
  /** Jobs whose variables it may take, by `!reference`. */
  references?: string[];
  /** It may hold any other variable too. */
  open?: true;
}

export type NamedScalars = Partial<Record<string, ScalarSpan>>;

/** One combination, by dotted name. A name that is left out is empty there, and `null` is computed. */
export type Combination = Partial<Record<string, ScalarSpan | null>>;

export interface CiStep extends Span {
  env?: CiEnv;
  folder?: ScalarSpan;
  commands: ScalarSpan[];
  /** A GitHub action, without its version. */
  uses?: string;
  /** The action's inputs. */
  inputs?: NamedScalars;
  /** Its `shell`, or its job's or workflow's default. */
  shell?: ScalarSpan;
  /** It may be left out of a run. */
  conditional?: true;
  /** Its commands are in another language than the shell's. */
  isProgram?: true;
  /** It has a key that is not understood. */
  isUnknown?: true;
  /** Its failure does not fail the job. */
  ignored?: true;
}

/** The span covers the name. */
export interface GitHubJob extends Span {
  name: string;
  env: CiEnv;
  steps: CiStep[];
  /** The options that its container is started with. */
  options?: ScalarSpan;
  /** It runs on the project's own machine, which may set anything. */
  isSelfHosted?: true;
  /** A reusable workflow, without its version. */
  uses?: string;
  /** What it gives that workflow. */
  inputs?: NamedScalars;
  /** Only the names that its commands, folders, inputs and machine depend on. */
  matrix?: Combination[];
  runsOn?: ScalarSpan[];
  hasContainer?: true;
  needs?: string[];
  /** Its `if`. */
  condition?: ScalarSpan;
  /** The jobs whose results it looks at. `*` stands for all that it needs. */
  resultsRead?: string[];
  /** It has outputs or an environment, so it is there for more than its verdict. */
  hasEffect?: true;
  ignored?: true;
}

export interface GitHubWorkflow {
  kind: "workflow";
  jobs: GitHubJob[];
  events: string[];
  /** The defaults of the inputs that a caller may give. */
  inputs: NamedScalars;
}

/** A command, or `!reference [job, section]`. */
export type GitLabLine = ScalarSpan | { job: string; section: string };

/** A job, a hidden template or `default`. The span covers the name. */
export interface GitLabJob extends Span {
  name: string;
  env: CiEnv;
  extends: string[];
  sections: Partial<Record<string, GitLabLine[]>>;
  /** It passes variables to later jobs in a dotenv report. */
  exportsEnv?: true;
  /** The pipeline's variables that it takes, if not all. */
  inherits?: string[];
  /** It takes nothing from `default`. */
  hasNoDefault?: true;
  /** The files of the child pipeline that it starts. */
  triggers?: string[];
  /** That pipeline does not get its variables. */
  keepsVariables?: true;
  /** It has a key that is not understood. */
  isUnknown?: true;
  ignored?: true;
}

export interface GitLabFile {
  kind: "gitlab";
  env: CiEnv;
  jobs: GitLabJob[];
  /** Paths from the root, which may be globs. */
  includes: string[];
  /** It includes a file from outside the repository that may define anything. */
  includesRemote?: true;
}

export type CiFacts =
  GitHubWorkflow | { kind: "action"; steps: CiStep[]; inputs: NamedScalars } | GitLabFile;
